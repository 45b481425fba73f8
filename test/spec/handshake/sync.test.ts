import { describe, expect, test } from 'vitest';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { receivedBy } from '../../../spec/handshake/received.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';
import { explainTransition } from '../../../src/ensemble/traces/explain.js';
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

describe('a TRUNC from a leader whose history is empty', () => {
  const [TARGET, KEPT] = [makeZxid(1, 0), makeZxid(1, 1)];
  const REJOIN = 'give-up 1; deliver all; report-epoch 1; answer-epoch 1; ack-epoch 1';
  const truncated = `start all; settle; write 3; write 3; log 1; log 1; ${REJOIN}; sync 1 trunc`;
  const serving = `${truncated}; store-epoch 1; ack-new-leader 1; up-to-date 1`;
  const logOf = ({ log }) => log.writes.map(({ zxid }) => zxid);

  test('leaves the first entry in the log, and the target in memory', () => {
    const { event, view, disk, transitions } = story(truncated);
    expect(event).toMatchObject({ zxid: '0x100000000', stored: true });
    expect([view(1).lastZxid, disk(1).zxid, logOf(disk(1))]).toEqual([TARGET, KEPT, [KEPT]]);
    expect(explainTransition(transitions.at(-1))).toContain('its log keeps 1.1');
  });

  test.each([
    ['1.5', '0', '1.1'],
    ['0.5', '0', '0.1'],
    ['2.5', '0', '1.1'],
    ['2.5', '2.0', '2.1'],
  ])('cuts a history from before the run that ends at %s, for a target of %s, to %s', (own, target, kept) => {
    const leader = { session: { committed: makeDisk(0n).log, committedZxid: parseZxid(target) } };
    const learner = { disk: makeDisk(parseZxid(own)), lastZxid: parseZxid(own) };
    expect(receivedBy(leader, learner, 'trunc')).toEqual({
      log: { base: parseZxid(kept), writes: [] },
      zxid: parseZxid(kept),
      memoryZxid: parseZxid(target),
    });
  });

  test('has the learner vote with the target until it has served or restarted', () => {
    const voteAfter = (commands) => story(commands).view(1).proposal.zxid;
    expect(voteAfter(`${truncated}; give-up 1`)).toBe(TARGET);
    expect(voteAfter(`${serving}; give-up 1`)).toBe(KEPT);
    expect(voteAfter(`${truncated}; crash 1; start 1`)).toBe(KEPT);
  });

  test('leaves that entry in memory too, so a learner that goes on to lead has it', () => {
    const { view } = story(`${truncated}; crash 3; crash 2; give-up 1; wipe 2; start 2; settle`);
    expect(view(1).session).toMatchObject({ phase: 'established', committed: { writes: [{ zxid: KEPT }] } });
  });

  test('has the learner acknowledge the entry that it kept, and log only the one that it lost', () => {
    expect(story(`${serving}; ack-write 1`).event).toEqual({ kind: 'write-acked', zxid: '0x100000001' });
    expect(logOf(story(`${serving}; log 1`).disk(1))).toEqual([KEPT, makeZxid(1, 2)]);
  });

  test('leaves an entry of an earlier epoch under all later writes, and a later DIFF does not remove it', () => {
    const strayed = `disk 1 zxid=1.5; disk 2 3 accepted-epoch=1; start 2 3; deliver all; finalize all;
      report-epoch all; answer-epoch all; ack-epoch all; start 1; deliver all; report-epoch 1; answer-epoch 1;
      ack-epoch 1; sync 1 trunc; settle; write 3; settle; crash 1; write 3; settle; start 1; settle`;
    const { disk, events } = story(strayed);
    expect(events.findLast(({ kind }) => kind === 'synced').mode).toBe('diff');
    expect([disk(1).log.base, disk(3).log.base]).toEqual([KEPT, 0n]);
    expect(logOf(disk(1))).toEqual([makeZxid(2, 1), makeZxid(2, 2)]);
  });
});

describe('an observer that is sent a DIFF', () => {
  const synced = (release) =>
    `rules ${release}; observers 4; established 3 epoch=2 followers=1,2; disk 1 2 3 zxid=2.2; disk 4 zxid=2.1;
     start 4; deliver all; report-epoch 4; answer-epoch 4; ack-epoch 4; sync 4 diff`;

  test.each(['3.4.10', '3.5.3', '3.8.0', '3.8.6', '3.9.5'])(
    'in %s logs it only after UPTODATE',
    (release) => {
      const acked = `${synced(release)}; store-epoch 4; ack-new-leader 4`;
      expect(() => story(`${acked}; store-history 4`)).toThrow('4 cannot store-history');
      expect(story(`${acked}; up-to-date 4`).disk(4).zxid).toBe(makeZxid(2, 1));
      const view = story(`${acked}; up-to-date 4; store-history 4`).view(4);
      expect([view.session.phase, view.lastZxid]).toEqual(['serving', makeZxid(2, 2)]);
    },
  );

  test.each(['3.4.9', '3.5.2'])('in %s stores it first', (release) => {
    expect(story(synced(release)).disk(4).zxid).toBe(makeZxid(2, 2));
  });
});

describe('ZooKeeperServer.loadData', () => {
  const reelected = (release) =>
    story(`rules ${release}; established 3 epoch=2; disk all zxid=1.2; give-up all; deliver all; finalize 3`);

  test.each([
    ['3.9.5', makeZxid(2, 0)],
    ['3.4.14', makeZxid(1, 2)],
  ])('in %s leaves a leader that is elected again with zxid %s on disk', (release, zxid) => {
    const view = reelected(release).view(3);
    expect([view.state, view.lastZxid, view.disk.zxid]).toEqual(['LEADING', makeZxid(2, 0), zxid]);
  });

  test('is told in the trace', () => {
    expect(explainTransition(reelected('3.9.5').transitions.at(-1))).toContain(
      'takes a snapshot at zxid 2.0',
    );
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
