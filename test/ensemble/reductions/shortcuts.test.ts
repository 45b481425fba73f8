// Three changes to `termPredicate` on which plausible shortcuts go wrong, and proof that they would be seen.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NO_FAULTS } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { agreeing } from '../../../spec/election/rules.js';
import { outcomePart } from '../../../src/ensemble/model/outcomes.js';
import { specModel } from '../../../src/ensemble/model/spec-model.js';
import { explore } from '../../engine/toys.js';
import { answersOf, checked, ELECTION, planWith } from '../../features/check/checking.js';
import { mutationsOf, overridesOf } from '../../features/check/mutations.js';

const noDissent = (base, rules) => ({
  termPredicate: (tally, vote, quorum) =>
    base.termPredicate(tally, vote, quorum) && agreeing(tally, vote, rules).length === tally.size,
});
const orAllHeard = (base) => ({
  termPredicate: (tally, vote, quorum) =>
    base.termPredicate(tally, vote, quorum) || tally.size === quorum.voters.length,
});
const mostOfThoseHeard = (_, rules) => ({
  termPredicate: (tally, vote, quorum) =>
    quorum.contains(tally.keys()) && 2 * agreeing(tally, vote, rules).length > tally.size,
});
const TWO_OF_FIVE_DOWN = { servers: 5, zxids: [0, 0, 0, 0, 0], down: [4, 5], until: 'elected' };

it.each([
  ['also wanting no dissent', 34, ELECTION, noDissent],
  ['also accepting having heard every voter', 44, ELECTION, orAllHeard],
  ['wanting most of a majority', 27, TWO_OF_FIVE_DOWN, mostOfThoseHeard],
])('%s gives %i outcomes, under auto and generic alike', async (_, count, job, overrides) => {
  const auto = await checked(job, overrides);
  expect(auto.outcomes).toHaveLength(count);
  expect(answersOf(await checked({ ...job, reductions: 'generic' }, overrides))).toEqual(answersOf(auto));
});

/** What a search that keeps in `recvset` only the votes for `keeper(server, message)` would lose. */
async function lostBy(keeper, job, overrides = undefined) {
  const { first, ruleSet } = await planWith(job, overrides);
  const { setup, cluster } = begin(first, ruleSet);
  const real = specModel(setup, NO_FAULTS);
  const trimmed = ({ view, ballots }, message) => {
    const kept = [...ballots.recvset].filter(([, { leader }]) => leader === keeper(view, message));
    return { view, ballots: { ...ballots, recvset: new Map(kept) } };
  };
  const receive = (server, message) =>
    real.receive(server, message).map((step) => ({ ...step, node: trimmed(step.node, message) }));
  const mail = cluster.everSent.map(({ to, message }) => ({ to: setup.ids.indexOf(to), message }));
  const beginning = { nodes: cluster.servers, history: cluster.history, mail };
  const subject = { model: { ...real, receive }, size: setup.ids.length, budgets: [], beginning };

  const states = [];
  const onState = (state) => states.push([...state.subarray(0, subject.size)]);
  const { search } = await explore(subject, { fold: true, replies: true, subsume: true }, { onState });
  const { values } = search.space.machine.tables.nodes;
  const found = new Set(states.map((nodes) => nodes.map((node) => outcomePart(values[node].view)).join(' ')));
  const { outcomes } = await checked({ ...job, reductions: 'generic' }, overrides);
  return outcomes.filter((outcome) => !found.has(outcome)).length;
}

const ownProposal = (view) => view.proposal.leader;
const lastHeard = (_, message) => message.leader;

describe('a comparison with generic would catch', () => {
  it("forgetting the votes that differ from one's own proposal", async () => {
    expect(await lostBy(ownProposal, ELECTION)).toBe(4);
  });

  it("keeping only the votes for the candidate last heard, which today's rules would not show", async () => {
    expect(await lostBy(lastHeard, ELECTION)).toBe(0);
    expect(await lostBy(lastHeard, ELECTION, orAllHeard)).toBe(3);
  });

  it('trusting that after a check on 3 servers', async () => {
    expect(await lostBy(lastHeard, ELECTION, mostOfThoseHeard)).toBe(0);
    expect(await lostBy(lastHeard, TWO_OF_FIVE_DOWN, mostOfThoseHeard)).toBe(5);
  });

  it.each(Object.entries({ ownProposal, lastHeard }))('%s under the random rules too', async (_, keeper) => {
    const losesNothing = fc.asyncProperty(
      mutationsOf('termPredicate'),
      async (mutation) => (await lostBy(keeper, ELECTION, overridesOf([mutation]))) === 0,
    );
    const { failed, errorInstance } = await fc.check(losesNothing, {
      seed: 1,
      numRuns: 20,
      endOnFailure: true,
    });
    expect([failed, errorInstance?.message]).toEqual([true, 'Property failed by returning false']);
  });
});
