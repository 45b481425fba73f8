import { describe, expect, test } from 'vitest';
import { story } from '../../support/story.js';

const ELECT_3 = 'start all; deliver all; finalize all';
const FIX_EPOCH = `${ELECT_3}; report-epoch 3 1`;

describe('Leader.getEpochToPropose', () => {
  test('waits for a quorum of reports, and writes nothing until then', () => {
    const { event, disk } = story(`${ELECT_3}; report-epoch 3`);
    expect(event).toEqual({ kind: 'epoch-reported', epoch: 1, result: 'waiting' });
    expect(disk(3).acceptedEpoch).toBe(0);
  });

  test('does not take a quorum that lacks the leader', () => {
    expect(story(`${ELECT_3}; report-epoch 1 2`).event.result).toBe('waiting');
    expect(story(`${ELECT_3}; report-epoch 1 2 3`).event.result).toBe('fixed');
  });

  test('fixes the epoch above the highest report, and writes only acceptedEpoch', () => {
    const { event, disk } = story(`disk 1 accepted-epoch=6; ${FIX_EPOCH}`);
    expect(event).toEqual({ kind: 'epoch-reported', epoch: 7, result: 'fixed' });
    expect(disk(3)).toMatchObject({ acceptedEpoch: 7, currentEpoch: 0 });
  });

  test('raises the epoch for a report that equals the tentative one', () => {
    const disks = 'disk 3 accepted-epoch=5; disk 1 accepted-epoch=6';
    expect(story(`${disks}; ${FIX_EPOCH}`).event.epoch).toBe(7);
  });

  test('is not moved by a late report', () => {
    const { event, disk } = story(`disk 2 accepted-epoch=9; ${FIX_EPOCH}; report-epoch 2`);
    expect(event).toEqual({ kind: 'epoch-reported', epoch: 1, result: 'late' });
    expect(disk(3).acceptedEpoch).toBe(1);
  });

  test("lets an observer's report raise the epoch, but not complete the quorum", () => {
    const observed = 'observers 4; disk 4 accepted-epoch=4; start 1 2 3; deliver all; finalize all; start 4';
    const reports = `${observed}; deliver all; report-epoch 3 4`;
    expect(story(reports).event).toMatchObject({ epoch: 5, result: 'waiting' });
    expect(story(`${reports} 1`).event).toMatchObject({ epoch: 5, result: 'fixed' });
  });

  test('offers nothing before the epoch is fixed', () => {
    expect(() => story(`${ELECT_3}; report-epoch 1; answer-epoch 1`)).toThrow('1 cannot answer-epoch');
  });
});

describe('Learner.registerWithLeader', () => {
  test.each([
    [0, 'accepted', 1],
    [1, 'repeated', 1],
    [2, 'refused', 2],
  ])('with acceptedEpoch %i, epoch 1 is %s', (before, result, after) => {
    const { event, disk } = story(`disk 2 accepted-epoch=${before}; ${FIX_EPOCH} 2; answer-epoch 2`);
    expect(event).toEqual({ kind: 'epoch-answered', epoch: 1, result });
    expect(disk(2)).toMatchObject({ acceptedEpoch: after, currentEpoch: 0 });
  });

  test('after a refusal, the handshake has no further step for it', () => {
    const refused = `disk 2 accepted-epoch=2; ${FIX_EPOCH} 2; answer-epoch 2`;
    expect(() => story(`${refused}; ack-epoch 2`)).toThrow('its steps are give-up, crash, wipe');
  });
});

describe('Leader.waitForEpochAck', () => {
  const ack = (id) => `answer-epoch ${id}; ack-epoch ${id}`;

  test('counts acks up to a quorum, and syncs nobody before it', () => {
    const one = `servers 5; start all; deliver all; finalize all; report-epoch all; ${ack(1)}`;
    expect(story(one).event.result).toBe('counted');
    expect(() => story(`${one}; sync 1`)).toThrow('1 cannot sync');
    expect(story(`${one}; ${ack(2)}`).event.result).toBe('quorum');
  });

  test('does not count an answer of -1, but syncs its sender once others make a quorum', () => {
    const repeated = `disk 2 accepted-epoch=1; ${FIX_EPOCH} 2; ${ack(2)}`;
    expect(story(repeated).event.result).toBe('not-counted');
    expect(story(`${repeated}; ${ack(1)}; sync 2`).event.kind).toBe('synced');
  });

  test('does not count a learner with no data', () => {
    const joins = 'disk 1 zxid=-1; start 2 3; deliver all; finalize all; start 1; deliver all';
    expect(story(`${joins}; report-epoch 3 1; ${ack(1)}`).event.result).toBe('not-counted');
  });

  // 2 is elected without 3, which then finds it settled.
  const without3 = (disk) =>
    `disk 1 2 zxid=1.4; disk 3 ${disk}; start 1 2; deliver all; finalize all; start 3; deliver all`;

  test.each([
    ['zxid', 'zxid=1.5'],
    ['currentEpoch', 'zxid=1.1 epoch=2'],
  ])('drops a learner that is ahead by %s, and carries on', (_, disk) => {
    const dropped = `${without3(disk)}; report-epoch 2 3; ${ack(3)}`;
    const { event, view } = story(dropped);
    expect([event.result, view(3).session.phase]).toEqual(['ahead', 'refused']);
    expect(story(`${dropped}; report-epoch 1; ${ack(1)}`).event.result).toBe('quorum');
  });

  test('checks no answer once it has a quorum', () => {
    const { event, view } = story(`${without3('zxid=1.5')}; report-epoch all; ${ack(1)}; ${ack(3)}`);
    expect([event.result, view(3).session.phase]).toEqual(['late', 'acked']);
  });

  test('does not check an answer of -1 for being ahead', () => {
    const late = `${without3('zxid=1.5 accepted-epoch=2')}; report-epoch 2 1 3; ${ack(3)}`;
    expect(story(late).event.result).toBe('not-counted');
  });
});

test('a connection does not outlive the session of its leader', () => {
  const again = `${FIX_EPOCH}; give-up 3 2; deliver all; finalize all; report-epoch 3 2`;
  expect(story(again).view(3).session.epoch).toBe(2);
  expect(() => story(`${again}; answer-epoch 1`)).toThrow('1 cannot answer-epoch');
});

test('a lone voter is established with no learner', () => {
  const { event } = story('servers 1; start 1; deliver all; finalize 1; report-epoch 1; store-epoch 1');
  expect(event).toEqual({ kind: 'established', epoch: 1, quorum: [1] });
});
