import { expect, test } from 'vitest';
import { begin } from '../../../spec/cluster/start.js';
import { worldOf } from '../../../spec/properties/property.js';
import { restKeysOf } from '../../../src/ensemble/reductions/alike-rests.js';
import { keyOfRest } from '../../../src/ensemble/search/rests.js';
import { searchWith } from '../../../src/ensemble/search-with-fallbacks.js';
import { answersOf, checked, planWith } from '../../features/check/checking.js';

const CONTROL = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };
const UPGRADE = { rules: '3.4.14', nextRules: '3.8', order: [1, 2, 3] };

const after = (start, actions) => ({ ...start, prefix: [...start.prefix, ...actions] });
const restarted = (start, server) => after(start, [{ action: 'restart', server }]);

/** Every state at rest that the stages from these starts reach, with none merged. */
async function restsAfter(plan, starts) {
  const reached = new Map();
  for (const start of starts)
    for (const rest of (await searchWith(undefined, plan, start, CONTROL)).rests)
      reached.set(keyOfRest(rest), after(start, rest.actions));
  return [...reached.values()];
}

/** What a stage shows, in terms that the numbers of its rounds and epochs do not change. */
async function futureOf(plan, start) {
  const { rests, outcomes, violations, established, guessedBranches } = await searchWith(
    undefined,
    plan,
    start,
    CONTROL,
  );
  return {
    ends: new Set(rests.map(keyOfRest)),
    outcomes: outcomes.size,
    violations: new Set(violations.keys()),
    established,
    guessedBranches,
  };
}

test.each([
  ['two elections', { ...UPGRADE, leader: 1 }, [1, 2], 3],
  ['a write', { ...UPGRADE, leader: 1, writes: 1 }, [1], 2],
  [
    'votes that lose their round',
    { rules: '3.4.14', nextRules: '3.5.4', leader: 1, order: [1, 3, 2] },
    [1],
    3,
  ],
])('after %s, states with one key have one future', async (_, job, before, next) => {
  const plain = await planWith({ ...job, skip: ['recovers'], without: ['alike-rests'] });
  const merging = await planWith({ ...job, writes: 0, outcomes: false });
  let starts = [plain.first];
  for (const server of before)
    starts = await restsAfter(
      plain,
      starts.map((start) => restarted(start, server)),
    );

  const groups = new Map();
  for (const start of starts) {
    const { cluster, setup } = begin(start, merging.ruleSet);
    const { key } = restKeysOf(worldOf(cluster, setup), next, merging, false);
    groups.set(key, [...(groups.get(key) ?? []), start]);
  }
  const merged = [...groups.values()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  expect(merged.length).toBeGreaterThan(0);
  for (const group of merged.slice(0, 12)) {
    const [first, last] = [group[0], group.at(-1)].map((start) => restarted(start, next));
    expect(await futureOf(merging, last)).toEqual(await futureOf(merging, first));
  }
});

test('an upgrade has the same answers and outcomes without it', async () => {
  const job = { ...UPGRADE, leader: 1, skip: ['recovers'] };
  const [merged, plain] = [await checked(job), await checked({ ...job, without: ['alike-rests'] })];
  expect(answersOf(merged)).toEqual(answersOf(plain));
  expect(merged.stats.searches).toBeLessThan(plain.stats.searches);
});
