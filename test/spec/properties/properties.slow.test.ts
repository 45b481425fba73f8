import { describe, expect, it } from 'vitest';
import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES, RECOVERS } from '../../../spec/properties/handshake.js';
import {
  checked,
  ELECTION,
  EQUAL,
  failuresOf,
  planWith,
  reportFor,
  resultFor,
  verdictsOf,
  weighted,
} from '../../features/check/checking.js';

const TWO_UP = { zxids: ['1.1', '1.1', '1.1'], down: [3] };
const byIdAlone = () => ({ totalOrderPredicate: (candidate, current) => candidate.leader > current.leader });
const leadsAlone = () => ({ termPredicate: () => true });

/** A property, what is wrong, a job on which today's rules keep it, and the wrong rule. */
// biome-ignore format: a table
const BREACHES = [
  ['leader-is-voter', 'a weight of 0 may win', { ensemble: weighted(1, 1, 0), ...ELECTION }, byIdAlone],
  ['leader-is-voter', 'an observer may stand', { ensemble: { voters: [1], observers: [2] }, zxids: [0], until: 'elected' },
    () => ({ initialVote: ({ id, lastZxid }) => ({ leader: id, zxid: lastZxid, peerEpoch: 0 }), termPredicate: () => true })],
  ['elected-by-quorum', 'one vote is enough', ELECTION, leadsAlone],
  ['elected-has-history', 'votes are ranked by id alone', { until: 'elected' }, byIdAlone],
  ['one-leader-per-epoch', 'an accepted epoch is taken again', { ...TWO_UP, giveUps: 2 },
    () => ({ nextEpoch: () => 2, answerEpoch: () => 'accepted' })],
  ['established-has-history', 'nobody minds a follower that is ahead', { zxids: ['1.2', '1.1', '1.2'], down: [3] },
    () => ({ ...byIdAlone(), checkEpochAck: () => 'counted' })],
  ['established-has-history', 'a leader commits alone', { zxids: ['1.1', '1.1', '1.1'], writes: 1, giveUps: 1 },
    () => ({ commitQuorum: () => true })],
  ['epochs-never-decrease', 'a lower epoch is accepted', { ...TWO_UP, acceptedEpochs: [5, 1, 1] },
    () => ({ nextEpoch: () => 2, answerEpoch: () => 'accepted' })],
  ['epochs-never-decrease', 'a restart forgets acceptedEpoch', { ...TWO_UP, crashes: 1 },
    () => ({ boot: (disk) => ({ ...disk, acceptedEpoch: disk.currentEpoch }) })],
  ['write-commits', 'a commit needs every voter', { ...TWO_UP, writes: 1 }, () => ({ commitQuorum: (acks) => acks.length > 2 })],
  ['recovers', 'nobody resends', TWO_UP, () => ({ resendsOnTimeout: () => false })],
  ['recovers', 'a decided server is silent', EQUAL, () => ({ replyWhenDecided: () => null })],
];

describe('a property that must hold', () => {
  it.each(BREACHES)('%s is violated when %s', async (name, _, flags, overrides) => {
    const job = { ...flags, properties: [name] };
    expect(verdictsOf(await checked(job))).toEqual({ [name]: 'holds' });
    const report = await reportFor(await planWith({ ...job, stopAtViolation: true }, overrides));
    expect(resultFor(report, name)).toMatchObject({ verdict: 'violated', fails: true });
  });

  it('quorums-intersect is violated by a negative weight', async () => {
    const job = { ...ELECTION, properties: ['quorums-intersect'] };
    expect(failuresOf(await checked({ ...job, ensemble: weighted(2, 2, 1) }))).toEqual([]);
    expect(failuresOf(await checked({ ...job, ensemble: weighted(2, 2, -1) }))).toEqual([
      'quorums-intersect',
    ]);
  });

  it('has a wrong rule or config here, whichever it is', () => {
    const musts = [...ELECTION_PROPERTIES, ...HANDSHAKE_PROPERTIES, RECOVERS].filter(
      ({ kind }) => kind !== 'sometimes',
    );
    const breached = new Set(['quorums-intersect', ...BREACHES.map(([name]) => name)]);
    expect(breached).toEqual(new Set(musts.map(({ name }) => name)));
  });

  it('ranking by id alone loses no history while the zxids are equal', async () => {
    expect(failuresOf(await checked({ ...ELECTION, zxids: ['1.1', '1.1', '1.1'] }, byIdAlone))).toEqual([]);
  });

  it('a lost disk can lose history, but does not count as an epoch going down', async () => {
    const report = await checked({ zxids: ['1.1', '1.2', '1.2'], down: [3], wipes: 1 });
    expect(verdictsOf(report)).toMatchObject({
      'established-has-history': 'violated',
      'epochs-never-decrease': 'holds',
    });
  });
});

describe('a property that may happen', () => {
  // biome-ignore format: a table
  it.each([
    ['two-leading', ELECTION, { ...ELECTION, down: [1] }],
    ['best-loses', ELECTION, { ...ELECTION, down: [3] }],
    ['best-loses', { ...ELECTION, ensemble: weighted(1, 1, 1) }, { ...ELECTION, ensemble: weighted(1, 1, 0) }],
    ['follows-dead-server', { ...ELECTION, crashes: 1 }, ELECTION],
    ['all-agree', { ...ELECTION, down: [3] }, { ...ELECTION, down: [2, 3] }],
    ['write-survives-failover', { ...EQUAL, down: [3], writes: 1, giveUps: 2 }, { ...EQUAL, down: [3], giveUps: 2 }],
    ['write-survives-failover', { zxids: ['1.1', '1.1', '1.1'], leaderLost: 3 }, { zxids: ['1.1', '1.1', '1.1'], down: [3] }],
  ])('%s is possible with %j, and not with %j', async (name, possible, unreachable) => {
    const resultOf = async (job) => resultFor(await checked({ ...job, properties: [name] }), name);
    expect(await resultOf(possible)).toMatchObject({ verdict: 'possible', fails: false });
    expect(await resultOf(unreachable)).toMatchObject({ verdict: 'unreachable', fails: false });
  });

  it('all-agree fails the run if it is unreachable with a quorum up', async () => {
    expect(failuresOf(await checked(ELECTION, () => ({ termPredicate: () => false })))).toEqual([
      'all-agree',
    ]);
  });
});

it.each([{}, { crashes: 1 }, { giveUps: 1 }, { writes: 1 }, { leaderLost: 3 }])(
  "today's rules pass everything on three equal servers with %j",
  async (faults) => {
    const report = await checked({ ...EQUAL, ...faults });
    expect(failuresOf(report)).toEqual([]);
    expect(Object.values(verdictsOf(report)).filter((verdict) => verdict === 'holds')).toHaveLength(
      faults.writes ? 9 : 8,
    );
  },
);
