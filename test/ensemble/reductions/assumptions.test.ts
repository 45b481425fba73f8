// Rules that break one assumption of the fast paths, in ways that random changes to a single rule rarely do.
import { expect, it } from 'vitest';
import { answersOf, checked, ELECTION, EQUAL, verdictsOf } from '../../features/check/checking.js';

const keepsOldRounds = { clearsTallyInHigherRound: () => false };

// biome-ignore format: a table
it.each([
  ['a tally holds votes of an earlier round', { ...ELECTION, down: [3], giveUps: 1 }, () => ({
    ...keepsOldRounds,
    termPredicate: (tally, { round }) => tally.size === 2 && [...tally.values()].some((vote) => vote.round < round || round === 1),
  })],
  ['a counted vote beats the proposal', { ...ELECTION, down: [3] }, () => ({
    totalOrderPredicate: (candidate, current) => candidate.leader !== current.leader,
    termPredicate: (tally, { leader }) => [...tally.values()].some((vote) => vote.leader !== leader),
  })],
  ['a counted vote would no longer be accepted', { ...ELECTION, down: [3] }, () => ({
    acceptsLookingVote: ({ from }, self) => from !== self.id || self.proposal.leader === self.id,
    termPredicate: (tally) => tally.size === 2,
  })],
])('auto loses nothing when %s', async (_, job, overrides) => {
  const exact = await checked({ ...job, reductions: 'none' }, overrides);
  expect(answersOf(await checked(job, overrides))).toEqual(answersOf(exact));
});

it.each(['auto', 'generic'])(
  '%s finds a failure to recover that only a stale entry causes',
  async (reductions) => {
    const vetoedByServer1 = (base) => ({
      ...keepsOldRounds,
      termPredicate: (tally, vote, quorum) =>
        base.termPredicate(tally, vote, quorum) &&
        (vote.leader !== 3 || tally.get(1)?.leader !== 1 || !tally.has(2)),
    });
    const report = await checked({ ...EQUAL, properties: ['recovers'], reductions }, vetoedByServer1);
    expect(verdictsOf(report).recovers).toBe('violated');
    expect(report.properties[0].trace.stopped).toEqual([1]);
  },
);

it('grouping keeps apart start states that run alike but differ in who has the history', async () => {
  const lowestIdWins = () => ({
    totalOrderPredicate: (candidate, current) => candidate.leader < current.leader,
  });
  const report = await checked({ until: 'elected', properties: ['elected-has-history'] }, lowestIdWins);
  expect(report.reductions.used).toContain('grouping');
  expect(verdictsOf(report)['elected-has-history']).toBe('violated');
});
