import { describe, expect, test } from 'vitest';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { EMPTY_CANDIDATE } from '../../../spec/server/vote.js';
import { makeZxid, NO_DATA } from '../../../spec/server/zxid.js';
import { broadcast, mail, seat, waitingForTwo } from './seat.js';

const OBSERVED = { voters: [1, 2, 3], observers: [4] };
const FOLLOWING = { state: 'FOLLOWING' };
const LEADING = { state: 'LEADING' };

describe('beginning to look', () => {
  test('a voter proposes its own data to every voter, itself included', () => {
    const { first } = seat(2, { ensemble: OBSERVED, zxid: 7n, epoch: 3 });
    expect(first.server.view.proposal).toEqual({ leader: 2, zxid: 7n, peerEpoch: 3 });
    expect(mail(first)).toEqual(broadcast(1, 2));
  });

  test('an observer proposes nobody', () => {
    expect(seat(4, { ensemble: OBSERVED }).first.server.view.proposal).toEqual(EMPTY_CANDIDATE);
  });

  test('looking again takes the next round, and keeps the last decision', () => {
    const server = waitingForTwo();
    server.finalize();
    const step = server.lookAgain();
    expect(mail(step)).toEqual(broadcast(2, 1));
    expect(step.server.view.currentVote.leader).toBe(2);
  });
});

describe('a LOOKING vote', () => {
  const epoch = 2 ** 30;
  const large = makeZxid(epoch, 5);
  test.each([
    ['epoch', true, 1, { peerEpoch: epoch + 1, zxid: 0n }],
    ['epoch', false, 3, { peerEpoch: epoch - 1, zxid: large + 1n }],
    ['zxid', true, 1, { peerEpoch: epoch, zxid: large + 1n }],
    ['zxid', false, 3, { peerEpoch: epoch, zxid: large - 1n }],
    ['id', true, 3, { peerEpoch: epoch, zxid: large }],
    ['id', false, 1, { peerEpoch: epoch, zxid: large }],
  ])('of its round is ranked by %s, and adopted: %s', (basis, adopted, leader, data) => {
    const step = seat(2, { zxid: large, epoch }).hear(leader, leader, data);
    expect(step.event).toEqual({ kind: 'counted', round: 'equal', adopted, basis, quorum: null });
    expect(mail(step)).toEqual(adopted ? broadcast(1, leader) : []);
    expect([...step.server.ballots.recvset.keys()]).toEqual([leader]);
  });

  test('for a server of weight 0 is never adopted', () => {
    const members = [1, 1, 0].map((weight, at) => ({ id: at + 1, weight }));
    const server = seat(1, { ensemble: { ...majorityEnsemble(3), groups: [{ id: 1, members }] } });
    expect(server.hear(3, 3).event).toMatchObject({ adopted: false, basis: 'weight' });
  });

  test('of a higher round empties recvset, and is ranked against the initial vote', () => {
    const server = seat(1);
    server.hear(3, 3);
    const step = server.hear(2, 2, { round: 5 });
    expect(step.event).toMatchObject({ round: 'higher', adopted: true });
    expect(mail(step)).toEqual(broadcast(5, 2));
    expect([...step.server.ballots.recvset.keys()]).toEqual([2]);
  });

  test('of a higher round that is worse makes it propose itself again', () => {
    const server = seat(2);
    server.hear(3, 3);
    const step = server.hear(1, 1, { round: 2 });
    expect(step.event).toMatchObject({ round: 'higher', adopted: false });
    expect(mail(step)).toEqual(broadcast(2, 2));
  });

  test.each([
    ['lower-round', {}, 3, { round: 0 }],
    ['invalid-candidate', {}, 9, {}],
    ['no-data', {}, 3, { zxid: NO_DATA, peerEpoch: 1 }],
    ['no-data', { zxid: NO_DATA }, 3, {}],
    ['observer', {}, 3, { state: 'OBSERVING' }],
  ])('is ignored for %s', (why, options, leader, vote) => {
    const server = seat(1, options);
    const step = server.hear(3, leader, vote);
    expect(step.event).toMatchObject({ kind: 'ignored', why });
    expect(step.server).toEqual(server.first.server);
  });
});

describe('the finalize wait', () => {
  test('begins only once its own vote has come back to it', () => {
    const server = seat(1);
    expect(server.hear(2, 2).event.quorum).toBeNull();
    expect(server.hear(1, 2).event.quorum).toEqual([1, 2]);
  });

  test('ends in a decision, of which nobody is told', () => {
    const step = waitingForTwo().finalize();
    expect(step.event).toMatchObject({ kind: 'decided', how: 'finalize', leader: 2, quorum: [1, 2] });
    expect(step.server.view).toMatchObject({ state: 'FOLLOWING', currentVote: { leader: 2, round: 1 } });
    expect(step.sent).toEqual([]);
  });

  test('makes a leader of the candidate, who knows its supporters', () => {
    const server = seat(3);
    server.hear(3, 3);
    server.hear(1, 3);
    const step = server.finalize();
    expect([step.server.view.state, step.event.supporters]).toEqual(['LEADING', [1, 3]]);
  });

  test('discards a vote that is no better, even of a higher round', () => {
    const step = waitingForTwo().hear(3, 2, { round: 4 });
    expect(step.event).toEqual({ kind: 'discarded' });
    expect([step.server.view.round, step.server.ballots.recvset.has(3)]).toEqual([1, false]);
  });

  test('is ended by a better vote, which is then counted', () => {
    const step = waitingForTwo().hear(3, 3);
    expect(step.event).toMatchObject({ kind: 'counted', adopted: true, interrupted: true });
    expect(step.server.ballots.wait).toBe('none');
  });

  test('is ended by a better vote of an older round too, which is then ignored', () => {
    const step = waitingForTwo().hear(3, 3, { round: 0 });
    expect(step.event).toMatchObject({ kind: 'ignored', why: 'lower-round', interrupted: true });
    expect(step.server.ballots.wait).toBe('none');
  });

  test('is skipped by 3.3.6 once every voter is heard, agreed or not', () => {
    const server = seat(3, { release: '3.3.6' });
    server.hear(1, 1);
    server.hear(2, 2);
    expect(server.hear(3, 3).event).toMatchObject({ kind: 'decided', how: 'at-once', leader: 3 });
  });
});

describe('a settled vote', () => {
  test('of its round goes in both tallies, of another in outofelection alone, and is never adopted', () => {
    const server = seat(1);
    expect(server.hear(2, 3, FOLLOWING).event).toEqual({ kind: 'noted', sameRound: true });
    const step = server.hear(3, 2, { ...FOLLOWING, round: 7 });
    expect(step.event).toEqual({ kind: 'noted', sameRound: false });
    const { view, ballots } = step.server;
    expect([[...ballots.recvset.keys()], [...ballots.outOfElection.keys()]]).toEqual([[2], [2, 3]]);
    expect([view.round, view.proposal.leader]).toEqual([1, 1]);
  });

  test("needs the leader's own word as well as a quorum", () => {
    const server = seat(1, { ensemble: majorityEnsemble(5) });
    for (const from of [2, 3, 4]) expect(server.hear(from, 5, FOLLOWING).event.kind).toBe('noted');
    expect(server.hear(5, 5, LEADING).event).toMatchObject({ how: 'same-round', quorum: [2, 3, 4, 5] });
  });

  test('matches on id alone in its round, and on peerEpoch too in another', () => {
    const afterRefresh = (round) => {
      const server = seat(1);
      server.hear(2, 3, { ...FOLLOWING, round });
      return server.hear(3, 3, { ...LEADING, round, peerEpoch: 1 }).event;
    };
    expect(afterRefresh(1)).toMatchObject({ kind: 'decided', how: 'same-round' });
    expect(afterRefresh(2).kind).toBe('noted');
  });

  test('of a quorum in another round makes it take that round, even a lower one', () => {
    const server = seat(1);
    server.hear(2, 2, { round: 9 });
    server.hear(2, 3, { ...FOLLOWING, round: 4 });
    const step = server.hear(3, 3, { ...LEADING, round: 4 });
    expect(step.event).toMatchObject({ how: 'out-of-election', leader: 3, quorum: [2, 3] });
    expect(step.server.view).toMatchObject({ state: 'FOLLOWING', round: 4 });
  });

  test('names its quorum under 3.5.4 too, whose entries are blanked', () => {
    const server = seat(1, { release: '3.5.4' });
    server.hear(2, 3, { ...FOLLOWING, round: -1 });
    expect(server.hear(3, 3, { ...LEADING, round: -1 }).event.quorum).toEqual([2, 3]);
  });

  test.each([
    [1, 'LEADING'],
    [2, 'LOOKING'],
  ])('for itself in round %i leaves it %s', (round, state) => {
    const server = seat(3);
    server.hear(1, 3, { ...FOLLOWING, round });
    expect(server.hear(2, 3, { ...FOLLOWING, round }).server.view.state).toBe(state);
  });

  test('makes an observer OBSERVING', () => {
    const server = seat(4, { ensemble: OBSERVED });
    server.hear(2, 3, FOLLOWING);
    expect(server.hear(3, 3, LEADING).server.view.state).toBe('OBSERVING');
  });
});

describe('silence, and the oracle', () => {
  const ensemble = { ...majorityEnsemble(3), oracle: true };

  test('a timeout sends the proposal again', () => {
    const server = seat(1);
    server.hear(3, 3);
    const step = server.timeout();
    expect([step.event, mail(step)]).toEqual([{ kind: 'timed-out', resent: true }, broadcast(1, 3)]);
  });

  test('only with an oracle does a timeout decide for a quorum whose wait was interrupted', () => {
    const afterInterruption = (options) => {
      const server = waitingForTwo(options);
      server.hear(3, 3, { round: 0 });
      return server.timeout().event;
    };
    expect(afterInterruption({ ensemble })).toMatchObject({ kind: 'decided', how: 'oracle', leader: 2 });
    expect(afterInterruption({}).kind).toBe('timed-out');
  });

  test('an oracle that says no makes it follow a lone LEADING vote, from 3.8.0 on', () => {
    expect(seat(1, { ensemble }).hear(3, 3, LEADING).event).toMatchObject({ how: 'oracle', leader: 3 });
    expect(seat(1, { ensemble, release: '3.7' }).hear(3, 3, LEADING).event.kind).toBe('noted');
  });
});
