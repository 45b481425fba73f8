// What `handshake-order` must leave as it is, though few verdicts would show the loss.
import { expect, it } from 'vitest';
import { settle } from '../../../spec/calm/settle.js';
import { begin } from '../../../spec/cluster/start.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { Pacer } from '../../../src/engine/pacer.js';
import { EnsembleSearch, ensembleSystem } from '../../../src/ensemble/reductions/ensemble-search.js';
import { validReductions } from '../../../src/ensemble/reductions/valid-reductions.js';
import { EQUAL, planWith } from '../../features/check/checking.js';

/** All that `seenIn` finds in the states of a search, and how many transitions it took. */
async function survey(plan, start, isOrdered, seenIn) {
  const reductions = validReductions(plan);
  expect(reductions).toContain('handshake-order');
  const ensemble = new EnsembleSearch(ensembleSystem(start, plan, reductions), () => {});
  const seen = new Set();
  const onExpand = (state) => {
    for (const item of seenIn(ensemble, state)) seen.add(canonicalKey(item));
  };
  await ensemble.search.run({ onExpand, ignoresOrder: () => isOrdered }, new Pacer(() => false));
  return { seen, transitions: ensemble.search.transitions };
}

async function expectNothingLost(plan, start, seenIn) {
  const [ordered, free] = [await survey(plan, start, true, seenIn), await survey(plan, start, false, seenIn)];
  expect([...free.seen].filter((item) => !ordered.seen.has(item))).toEqual([]);
  expect(ordered.transitions).toBeLessThan(free.transitions);
}

it.each([[['1.1', '1.1', '1.1']], [['1.1', '1.2', '1.3']]])(
  'with recovers, a calm run still starts from every mix of disks and votes, for %j',
  async (zxids) => {
    const plan = await planWith({ zxids });
    const withoutSessions = (ensemble, state) => [
      ensemble.worldOf(state).servers.map((view) => ({ ...view, session: null })),
    ];
    await expectNothingLost(plan, plan.first, withoutSessions);
  },
);

it('a server that starts late can still hear the vote that a follower had before UPTODATE', async () => {
  const plan = await planWith({ ...EQUAL, skip: ['recovers'] });
  const two = { ...plan.first, prefix: plan.first.prefix.slice(0, 2) };
  const { cluster, setup } = begin(two, plan.ruleSet);
  const actions = settle(cluster, setup).transitions.map(({ action }) => action);
  expect(actions.pop()).toEqual({ action: 'up-to-date', server: 1, peer: 2 });
  const mailOfThird = ({ tables, space }, state) =>
    tables.network.contents(state[space.inboxesAt + 2]).map((message) => tables.messages.values[message]);
  await expectNothingLost(plan, { ...two, prefix: [...two.prefix, ...actions] }, mailOfThird);
});
