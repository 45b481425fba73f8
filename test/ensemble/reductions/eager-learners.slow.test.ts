import { expect, it } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { extendRuleSet } from '../../../spec/releases/rule-set.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { Pacer } from '../../../src/engine/pacer.js';
import { EnsembleSearch, ensembleSystem } from '../../../src/ensemble/reductions/ensemble-search.js';
import { validReductions } from '../../../src/ensemble/reductions/valid-reductions.js';
import { check } from '../../../src/index.js';
import { answersOf, planWith, reportFor } from '../../features/check/checking.js';
import { source } from '../../support/story.js';

const REPLICATED = { until: 'replicated' };
const SERVING = { from: source('until replicated; established 3; disk all zxid=1.1') };

/** Each state of one server apart from its links, and each history. Verdicts alone would show few losses. */
async function survey(plan, isEager) {
  const reductions = validReductions(plan);
  expect(reductions).toContain('eager-learners');
  const ensemble = new EnsembleSearch(ensembleSystem(plan.first, plan, reductions), () => {});
  const [views, histories] = [new Set(), new Set()];
  const onExpand = (state) => {
    const { servers, history } = ensemble.worldOf(state);
    for (const view of servers) views.add(view);
    histories.add(history);
  };
  await ensemble.search.run({ onExpand, ignoresOrder: () => isEager }, new Pacer(() => false));
  const withoutLinks = (view) => ({ ...view, session: view.session && { ...view.session, broadcast: null } });
  const seen = new Set([...[...views].map(withoutLinks), ...histories].map(canonicalKey));
  return { seen, transitions: ensemble.search.transitions };
}

// biome-ignore format: a table
it.each([
  ['3.9.5', { servers: 2, zxids: ['1.1', '1.2'], writes: 1, giveUps: 1, crashes: 1 }],
  ['3.8.0', { servers: 2, zxids: ['1.1', '1.2'], giveUps: 2 }],
  ['3.8.0', { zxids: ['1.1', '1.1', '1.2'], writes: 1 }],
  ['3.9.2', { ...SERVING, writes: 1, giveUps: 1 }],
  ['3.4.10', { ...SERVING, writes: 1, crashes: 1 }],
])('under %s no state of a server and no history is lost, case %#', async (rules, flags) => {
  const plan = await planWith({ ...REPLICATED, rules, ...flags });
  const [eager, free] = [await survey(plan, true), await survey(plan, false)];
  expect([...free.seen].filter((item) => !eager.seen.has(item))).toEqual([]);
  expect(eager.transitions).toBeLessThan(free.transitions);
});

// biome-ignore format: a table
it.each([
  ['an ACK before the history', () => ({ newLeaderTasks: () => ['ack', 'store-epoch', 'log-committed'] })],
  ['a DIFF that sets the zxid', () => ({ diffSetsZxid: () => true })],
  ['a DIFF with no writes', (base) => ({ syncChoices: (...given) => base.syncChoices(...given).map((one) => ({ ...one, writes: [] })) })],
])('with %s planted, the answers are those of a search with tallies', async (_, fault) => {
  const job = { ...REPLICATED, servers: 2, zxids: ['1.1', '1.2'], giveUps: 1 };
  const ruleSet = extendRuleSet(releaseRuleSet('3.9.5'), 'planted', fault);
  const reportWith = async (flags) => reportFor({ ...(await planWith({ ...job, ...flags })), ruleSet });
  const [reduced, exact] = [await reportWith({}), await reportWith({ reductions: 'generic' })];
  expect(reduced.reductions.used).toContain('eager-learners');
  expect(answersOf(reduced)).toEqual(answersOf(exact));
});

// biome-ignore format: a table
it.each([
  ['3.9.5', { zxids: ['1.1', '1.2', '1.3'], writes: 1 }],
  ['3.9.5', { servers: 2, zxids: ['0', '1.1'], writes: 1, giveUps: 1, crashes: 1 }],
  ['3.8.6', { zxids: ['1.1', '1.2', '1.2'], giveUps: 1 }],
  ['3.8.0', { zxids: ['1.1', '1.2', '1.2'], crashes: 1 }],
  ['3.4.14', { zxids: ['1.1', '1.1', '1.2'], wipes: 1 }],
])('under %s the depth replicated reaches whatever the coarser one does, case %#', async (rules, flags) => {
  const reachedAt = async (until) => {
    const report = await check({ rules, until, ...flags, skip: ['recovers'], outcomes: true, workers: 1 });
    expect(report.complete).toBe(true);
    const shown = report.properties.filter(({ trace }) => trace).map(({ name }) => name);
    const leaders = report.establishedLeaders.map((id) => `${id} is established`);
    return { reached: [...report.outcomes, ...shown, ...leaders], unreached: report.unreached.map(({ branch }) => branch) };
  };
  const [coarse, fine] = [await reachedAt('established'), await reachedAt('replicated')];
  expect(coarse.reached.filter((item) => !fine.reached.includes(item))).toEqual([]);
  expect(fine.unreached.filter((branch) => !coarse.unreached.includes(branch))).toEqual([]);
});
