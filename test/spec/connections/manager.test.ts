import { describe, expect, test } from 'vitest';
import { settle } from '../../../spec/calm/settle.js';
import { movesOf, serverOf } from '../../../spec/cluster/cluster.js';
import { hostOf, linkOf } from '../../../spec/connections/state.js';
import { explainTransition } from '../../../src/ensemble/traces/explain.js';
import { story } from '../../support/story.js';

function tcp(commands) {
  const told = story(`network tcp; ${commands}`);
  const { connections } = told.cluster;
  const votes = (messages) => messages?.map(({ leader }) => leader);
  const link = (from, to) => {
    const { queue, wire, ...rest } = linkOf(connections, from, to);
    return { ...rest, queue: votes(queue), wire: votes(wire) };
  };
  const recvqueue = (id) => votes(hostOf(connections, id).recvqueue);
  return { ...told, link, recvqueue, reason: explainTransition(told.transitions.at(-1)) };
}

const OPEN = 'start 1 2; connect 1 -> 2; connect 2 -> 1';

describe('a dial', () => {
  test('of a lower id closes the open connection, with what is on it', () => {
    const { link, event } = tcp('start 1 2; connect 2 -> 1; transmit 2 -> 1; connect 1 -> 2');
    expect(event).toMatchObject({ result: 'call-back', closed: true });
    expect(link(1, 2)).toMatchObject({ socket: 'none', dialling: false });
    expect(link(2, 1)).toMatchObject({ socket: 'none', dialling: true, wire: [] });
  });

  test('of a restarted lower id replaces a dead connection', () => {
    const { link } = tcp('established 3; hang 1 3; crash 1; start 1; connect 1 -> 3; connect 3 -> 1');
    expect([link(1, 3).socket, link(3, 1).socket]).toEqual(['open', 'open']);
  });

  test('is not needed by the end that is blocked, if the higher id makes one', () => {
    expect(tcp('block 1 -> 2; start 1 2; settle').view(1).state).toBe('FOLLOWING');
    expect(tcp('block 2 -> 1; start 1 2; settle').calm.end).toBe('stuck');
  });

  test.each([
    ['3.4.14', 'call-back'],
    ['3.5.0', 'call-back-looped'],
    ['3.5.7', 'call-back-looped'],
    ['3.5.8', 'call-back'],
    ['3.6.0', 'call-back-looped'],
    ['3.6.1', 'call-back'],
  ])('from a wildcard address gets, in %s, a %s', (release, result) => {
    const { event } = tcp(
      `rules ${release}; wildcard-addresses; start 2; connect 2 -> 1; start 1; connect 1 -> 2`,
    );
    expect(event.result).toBe(result);
  });
});

describe('a send queue', () => {
  const ADOPTS = `${OPEN}; deliver 2 -> 1`;

  test('holds one message, and held 100 in 3.3', () => {
    expect(tcp(ADOPTS).link(1, 2).queue).toEqual([2]);
    expect(tcp(ADOPTS).reason).toContain('drops what it had yet to send to 2 and 3');
    expect(tcp(`rules 3.3.6; ${ADOPTS}`).link(1, 2).queue).toEqual([1, 2]);
  });

  test.each([
    ['3.9', [], [1]],
    ['3.3.6', [2], [1]],
  ])(
    'in %s, a new connection repeats %j of a sender that has more, and %j of one that has not',
    (release, busy, idle) => {
      const again =
        'transmit 1 -> 2; transmit 2 -> 1; break 1 2; receive 2 -> 2; poll 2; timeout 2; connect 2 -> 1';
      const { link } = tcp(`rules ${release}; ${OPEN}; ${again}`);
      expect([link(2, 1).wire, link(1, 2).wire]).toEqual([busy, idle]);
    },
  );
});

describe('a timeout', () => {
  test('only dials while no queue is empty', () => {
    const { event, link } = tcp('start 1; connect 1 -> 2; connect 1 -> 3; timeout 1');
    expect(event).toEqual({ kind: 'reconnecting', peers: [2, 3] });
    expect(link(1, 1).wire).toEqual([1]);
  });

  test('resends as soon as one is', () => {
    const { event, link } = tcp(`${OPEN}; transmit 1 -> 2; timeout 1`);
    expect(event).toEqual({ kind: 'timed-out', resent: true });
    expect([link(1, 1).wire, link(1, 2).queue]).toEqual([[1, 1], [1]]);
  });
});

describe('recvqueue', () => {
  const WAITS = 'start all; connect 2 -> 1; connect 3 -> 1; deliver 2 -> 1; deliver 1 -> 1; deliver 1 -> 1';

  test('takes back a better vote behind the rest', () => {
    const queued = 'transmit 3 -> 1; receive 3 -> 1; timeout 2; transmit 2 -> 1; receive 2 -> 1';
    const { event, recvqueue, cluster } = tcp(`${WAITS}; ${queued}; poll 1`);
    expect([event.kind, recvqueue(1), serverOf(cluster, 1).ballots.wait]).toEqual([
      'put-back',
      [2, 3],
      'none',
    ]);
  });

  test('holds up the end of the wait', () => {
    const canFinalize = ({ cluster, setup }) =>
      movesOf(cluster, serverOf(cluster, 1), setup).some(({ action }) => action.action === 'finalize');
    expect(canFinalize(tcp(WAITS))).toBe(true);
    expect(canFinalize(tcp(`${WAITS}; transmit 3 -> 1; receive 3 -> 1`))).toBe(false);
  });

  test('is emptied by a decision', () => {
    const answers = [2, 3].map(
      (id) =>
        `connect 1 -> ${id}; connect ${id} -> 1; deliver 1 -> ${id}; transmit ${id} -> 1; receive ${id} -> 1`,
    );
    const { view, recvqueue } = tcp(
      `established 3; crash 1; start 1; ${answers.join(';')}; receive 1 -> 1; poll 1; poll 1`,
    );
    expect([view(1).state, recvqueue(1)]).toEqual(['FOLLOWING', []]);
  });
});

test('a crash keeps what was written for others, and loses all that was meant for itself', () => {
  const { link } = tcp(`${OPEN}; transmit 1 -> 2; transmit 2 -> 1; crash 1`);
  expect(link(1, 2)).toMatchObject({ socket: 'none', wire: [1], queue: undefined, last: null });
  expect([link(2, 1).socket, link(2, 1).wire, link(1, 1).wire]).toEqual(['none', [], []]);
});

test("an observer's endless answers do not hold up the calm schedule", () => {
  const { cluster, setup } = tcp('observers 4; established 3; crash 3; give-up 1; give-up 4; timeout 4');
  expect(settle(cluster, setup).end).toBe('settled');
});
