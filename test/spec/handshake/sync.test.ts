import { describe, expect, test } from 'vitest';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { story } from '../../support/story.js';

const ACKED = 'start all; deliver all; finalize all; report-epoch all; answer-epoch all; ack-epoch all';
const BEHIND = `disk 1 zxid=1.1; disk 2 3 zxid=1.2; ${ACKED}`;

/** 3 is established in epoch 2 at zxid 1.2, and 1 has come late as far as its epoch ack. */
const latecomer = (zxid) =>
  `established 3 epoch=2 followers=2; disk 2 3 zxid=1.2; disk 1 zxid=${zxid} accepted-epoch=1;
   start 1; deliver all; report-epoch 1; answer-epoch 1; ack-epoch 1`;

function modes(commands) {
  const { cluster, setup } = story(commands);
  return movesOf(cluster, cluster.servers[0], setup).flatMap(({ action }) => action.mode ?? []);
}

describe('LearnerHandler.syncFollower', () => {
  test('sends an empty DIFF to a learner that has the same zxid', () => {
    expect(modes(ACKED)).toEqual(['diff']);
    expect(story(`${ACKED}; sync 1`).event).toMatchObject({ kind: 'synced', stored: false });
  });

  test.each(['diff', 'snap'])('brings a learner that is behind up by %s', (mode) => {
    expect(modes(BEHIND)).toEqual(['diff', 'snap']);
    expect(story(`${BEHIND}; sync 1 ${mode}`).disk(1)).toMatchObject({
      zxid: makeZxid(1, 2),
      currentEpoch: 1,
    });
  });

  test.each([
    ['trunc', makeZxid(1, 2)],
    ['snap', makeZxid(2, 0)],
  ])('takes from a learner what only it has, by %s', (mode, zxid) => {
    expect(modes(latecomer('1.5'))).toEqual(['trunc', 'snap']);
    const disk = story(`${latecomer('1.5')}; sync 1 ${mode}`).disk(1);
    expect([disk.zxid, disk.log.base]).toEqual([zxid, makeZxid(1, 2)]);
  });
});

describe('Learner.syncWithLeader', () => {
  test('stores history, then currentEpoch, and only then acks', () => {
    expect(() => story(`${BEHIND}; store-epoch 1`)).toThrow('1 cannot store-epoch');
    expect(() => story(`${BEHIND}; sync 1; ack-new-leader 1`)).toThrow('1 cannot ack-new-leader');
    const { event, disk } = story(`${BEHIND}; sync 1; store-epoch 1; ack-new-leader 1`);
    expect(event).toEqual({ kind: 'new-leader-acked', late: false });
    expect(disk(1)).toMatchObject({ zxid: makeZxid(1, 2), currentEpoch: 2 });
  });

  test('in 3.8.0, can ack a DIFF that a crash then loses', () => {
    const acked = `rules 3.8.0; ${BEHIND}; sync 1 diff; store-epoch 1; ack-new-leader 1`;
    expect(story(`${acked}; crash 1`).disk(1)).toMatchObject({ zxid: makeZxid(1, 1), currentEpoch: 2 });
    expect(story(`${acked}; store-history 1; crash 1`).disk(1).zxid).toBe(makeZxid(1, 2));
  });

  test('cannot boot after a crash between a snapshot of the new epoch and currentEpoch', () => {
    const snapped = `${latecomer('1.1')}; sync 1 snap`;
    const { event, view } = story(`${snapped}; crash 1; start 1`);
    expect([event.kind, view(1).state]).toEqual(['boot-refused', 'DOWN']);
    expect(story(`${snapped}; store-epoch 1; crash 1; start 1`).view(1).state).toBe('LOOKING');
  });
});

describe('a DIFF that is logged and acked, before UPTODATE', () => {
  const [OLD, NEW] = [makeZxid(1, 1), makeZxid(1, 2)];
  const acked = (release, mode = 'diff') =>
    `rules ${release}; ${BEHIND}; store-epoch 3; sync 1 ${mode}; store-epoch 1; ack-new-leader 1`;
  const voteAfter = (commands) => story(commands).view(1).proposal;

  test.each([
    ['3.8.6', OLD],
    ['3.9.2', OLD],
    ['3.9.3', NEW],
    ['3.4.9', NEW],
  ])('in %s, leaves a learner that gives up with the new epoch and zxid %s', (release, zxid) => {
    expect(voteAfter(`${acked(release)}; give-up 1`)).toEqual({ leader: 1, zxid, peerEpoch: 2 });
    expect(story(`${acked(release)}; give-up 1`).disk(1).zxid).toBe(NEW);
  });

  test('in 3.8.4, is not in memory even once the logging thread has written it', () => {
    expect(voteAfter(`${acked('3.8.4')}; store-history 1; give-up 1`).zxid).toBe(OLD);
    expect(voteAfter(`${acked('3.8.4')}; store-history 1; up-to-date 1; give-up 1`).zxid).toBe(NEW);
    expect(voteAfter(`${acked('3.8.4')}; up-to-date 1; store-history 1; give-up 1`).zxid).toBe(NEW);
  });

  test('in 3.8.6, reaches memory by UPTODATE or by a restart, and a snapshot needs neither', () => {
    expect(voteAfter(`${acked('3.8.6')}; up-to-date 1; give-up 1`).zxid).toBe(NEW);
    expect(voteAfter(`${acked('3.8.6')}; crash 1; start 1`).zxid).toBe(NEW);
    expect(voteAfter(`${acked('3.8.6', 'snap')}; give-up 1`).zxid).toBe(makeZxid(1, 2));
  });

  test('in 3.8.6, is sent again to a learner that comes back', () => {
    const back = `${acked('3.8.6')}; sync 2; store-epoch 2; ack-new-leader 2; up-to-date 2;
      give-up 1; deliver all; report-epoch 1; answer-epoch 1; ack-epoch 1`;
    expect(story(`${back}; sync 1 diff`).event).toMatchObject({ zxid: '0x100000002', stored: false });
    const view = story(`${back}; settle`).view(1);
    expect([view.session.phase, view.lastZxid, view.applied]).toEqual(['serving', NEW, undefined]);
  });
});

describe('Leader.waitForNewLeaderAck', () => {
  const synced = (id) => `sync ${id}; store-epoch ${id}; ack-new-leader ${id}`;

  test('writes currentEpoch before any follower has synced', () => {
    const { disk, view } = story(`${BEHIND}; store-epoch 3`);
    expect([disk(3).currentEpoch, view(3).session.phase]).toEqual([2, 'new-leader-acks']);
  });

  test('is established by a quorum, and moves to counter 0 in memory only', () => {
    const { event, view, cluster } = story(`${BEHIND}; store-epoch 3; ${synced(1)}`);
    expect(event).toEqual({ kind: 'established', epoch: 2, quorum: [1, 3] });
    expect([view(3).lastZxid, view(3).disk.zxid]).toEqual([makeZxid(2, 0), makeZxid(1, 2)]);
    expect(cluster.history.established).toMatchObject([{ epoch: 2, leader: 3 }]);
  });

  test('is not established before it has written currentEpoch, whoever else has acked', () => {
    const followers = `${BEHIND}; ${synced(1)}; ${synced(2)}`;
    expect(() => story(`${followers}; up-to-date 1`)).toThrow('1 cannot up-to-date');
    expect(story(`${followers}; store-epoch 3`).event.kind).toBe('established');
  });

  test('is established once only', () => {
    const { event, cluster } = story(`${BEHIND}; store-epoch 3; ${synced(1)}; ${synced(2)}`);
    expect(event).toEqual({ kind: 'new-leader-acked', late: true });
    expect(cluster.history.established).toHaveLength(1);
  });

  test("does not count an observer's ack", () => {
    const observed = `observers 4; start 1 2 3; deliver all; finalize all; start 4; deliver all;
      report-epoch all; answer-epoch all; ack-epoch all; store-epoch 3; ${synced(4)}`;
    expect(story(observed).view(3).session.phase).toBe('new-leader-acks');
  });

  test("updates the leader's vote at once, and a learner's on UPTODATE", () => {
    const established = `${BEHIND}; store-epoch 3; ${synced(1)}`;
    const epochs = ({ view }) => [1, 3].map((id) => view(id).currentVote.peerEpoch);
    expect(epochs(story(established))).toEqual([1, 2]);
    expect(epochs(story(`${established}; up-to-date 1`))).toEqual([2, 2]);
  });
});
