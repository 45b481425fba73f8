import { expect, test } from 'vitest';
import { makeSetup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { worldOf } from '../../../spec/properties/property.js';
import { placeOfStage, renaming } from '../../../src/ensemble/reductions/stage-grouping.js';
import { keyOfRest } from '../../../src/ensemble/search/rests.js';
import { renamedStage } from '../../../src/ensemble/search/stage.js';
import { doWork } from '../../../src/ensemble/work.js';
import { answersOf, checked, planWith } from '../../features/check/checking.js';

const CONTROL = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };
const UPGRADE = { rules: '3.4.14', nextRules: '3.8', skip: ['recovers'] };

const after = (start, actions) => ({ ...start, prefix: [...start.prefix, ...actions] });
const restarted = (start, server) => after(start, [{ action: 'restart', server }]);
const search = (plan, start) => doWork({ start, stage: { budgets: plan.budgets } }, plan, CONTROL);
const shown = ({ rests, outcomes, established }) => ({
  ends: new Set(rests.map(keyOfRest)),
  outcomes,
  established,
});

/** The stages of the second restart, in every order, by their signature. */
async function secondStages(plan, setup) {
  const groups = new Map();
  for (const first of plan.starts)
    for (const server of setup.ids) {
      const start = restarted(first, server);
      for (const { resting, actions, keys } of (await search(plan, start)).rests)
        for (const next of keys.keys()) {
          const place = placeOfStage(resting, next, setup);
          const stage = { place, start: restarted(after(start, actions), next) };
          groups.set(place.signature, [...(groups.get(place.signature) ?? []), stage]);
        }
    }
  return [...groups.values()];
}

test.each([UPGRADE, { ...UPGRADE, rules: '3.5.10', nextRules: '3.4.9' }])(
  'from $rules to $nextRules, a renamed stage shows what its own search does',
  async (job) => {
    const plan = await planWith(job);
    const setup = makeSetup(plan.first.conditions, plan.ruleSet);
    let compared = 0;
    for (const [first, ...others] of await secondStages(plan, setup)) {
      const other = others.findLast(({ place }) => `${place.order}` !== `${first.place.order}`);
      if (!other) continue;
      const rename = renaming(first.place, other.place);
      const renamed = renamedStage(await search(plan, first.start), rename, other.start, setup, plan);
      expect(shown(renamed)).toEqual(shown(await search(plan, other.start)));
      // The renamed steps are real ones, and end where the renamed state says.
      const { actions, resting } = renamed.rests.at(-1);
      const { cluster } = begin(after(other.start, actions), plan.ruleSet);
      expect(withoutProposals(worldOf(cluster, setup))).toEqual(withoutProposals(resting));
      compared++;
    }
    expect(compared).toBeGreaterThan(10);
  },
);

/** The search forgets what a decided server's proposal has beside its leader. */
function withoutProposals({ servers }) {
  return servers.map((view) => ({ ...view, proposal: view.proposal.leader }));
}

test.each(['grouping', 'handshake-order'])(
  'an upgrade has the same answers and outcomes without %s',
  async (reduction) => {
    const job = { ...UPGRADE, leader: 1 };
    const [reduced, plain] = [await checked(job), await checked({ ...job, without: [reduction] })];
    expect(answersOf(reduced)).toEqual(answersOf(plain));
    expect(reduced.stats.states).toBeLessThan(plain.stats.states);
  },
);

test('handshake-order loses no state at rest', async () => {
  const ends = [];
  for (const without of [[], ['handshake-order']]) {
    const plan = await planWith({ ...UPGRADE, servers: 4, leader: 2, without });
    ends.push(shown(await search(plan, restarted(plan.first, 2))).ends);
  }
  expect(ends[0]).toEqual(ends[1]);
});
