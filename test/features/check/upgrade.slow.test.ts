// The search by stages, against a search of the whole upgrade that knows of no stages and merges nothing.

import { expect, test } from 'vitest';
import { renderReport } from '../../../src/features/check/text/report-text.js';
import { check, defineRules, replay } from '../../../src/index.js';
import { answersOf, planWith, reportFor, resultFor } from './checking.js';
import { naiveSearch } from './naive-search.js';

const TWO = { servers: 2, leader: 2, rules: '3.4.14', nextRules: '3.8' };
const patched = (rules) => ({ ...TWO, rules: '3.9', nextRules: defineRules('3.9', () => rules) });

test.each([
  ['3.4.14 to 3.8', TWO, {}],
  [
    '3.8 to 3.4.14, with a write',
    { ...TWO, rules: '3.8', nextRules: '3.4.14', order: [2, 1], writes: 1 },
    {},
  ],
  ['an observer', { ...TWO, servers: undefined, ensemble: { voters: [2], observers: [1] }, crashes: 1 }, {}],
  [
    'an epoch that is used again once both are upgraded',
    {
      ...patched({
        nextEpoch: (epoch, { disk }) => Math.max(epoch, Math.min(2, disk.acceptedEpoch + 1)),
        checkEpochAck: () => 'counted',
      }),
      order: [1, 2],
      leader: 1,
    },
    { 'one-leader-per-epoch': 'violated' },
  ],
])('%s', async (_, job, expected) => {
  const both = await planWith(job);
  const plan = { ...both, starts: [both.first] };
  const { answers } = naiveSearch(plan);
  expect(answers.verdicts).toMatchObject(expected);
  expect(answersOf(await reportFor(plan))).toEqual(answers);
});

test('where no order is safe behind every leader, the report gives one for each leader', async () => {
  const report = await check({ rules: '3.4.5', nextRules: '3.4.14' });
  expect(report.orders.map(({ verdict }) => verdict)).toEqual(Array(6).fill('unsafe'));
  for (const { order, safeBehind } of report.orders) expect(safeBehind).toContain(order.at(-1));
  expect(renderReport(report)).toMatch(/If server 3 leads, restart in the order 1,2,3\.\n$/);
});

test.each([1, 3])(
  'a release that cannot join older servers of a later round is unsafe behind %i',
  async (leader) => {
    const nextRules = defineRules('3.8', () => ({
      outOfElectionEntry: (vote) => (vote.version === 0 ? { ...vote, state: 'FOLLOWING' } : vote),
    }));
    const order = [2, 4 - leader, leader];
    const report = await check({ rules: '3.4.14', nextRules, leader, order, stopAtViolation: true });
    expect(report.orders).toMatchObject([{ verdict: 'unsafe', violation: { leader, after: [2] } }]);
    const { trace } = resultFor(report, 'recovers');
    expect(await replay(trace, { nextRules })).toMatchObject({ failure: null, propertyChecked: true });
  },
);

test('an order is not blamed for a violation on the way of another that meets it', async () => {
  const twoGoesFirst = {
    name: 'two-goes-first',
    kind: 'always',
    claim: 'Server 2 is not restarted just after server 1',
    when: ({ event, after }) => event.kind === 'restarted' && after[0].id === 2,
    test: ({ servers: [one, , three] }) => !one.disk.upgraded || three.disk.upgraded === true,
  };
  const nextRules = defineRules('3.8', () => ({ properties: [twoGoesFirst] }));
  const from = { name: 'observed', text: 'voters 3\nobservers 1 2\nestablished 3\n' };
  const { orders } = await check({ from, nextRules, properties: [twoGoesFirst.name] });
  expect(orders.filter(({ verdict }) => verdict !== 'safe').map(({ order }) => order)).toEqual([[1, 2, 3]]);
});

test('stages that share the test of a vote order give up trusting one that is not strict', async () => {
  const job = {
    ...TWO,
    order: [1, 2],
    nextRules: defineRules('3.8', (base) => ({
      totalOrderPredicate: (one, other, quorum) => !base.totalOrderPredicate(other, one, quorum),
    })),
  };
  const reportWith = async (without) => reportFor(await planWith({ ...job, without }));
  const [shared, plain] = [await reportWith([]), await reportWith(['strict-order', 'shared-recovery'])];
  expect(shared.reductions.used).toContain('shared-recovery');
  expect(shared.reductions.fallbacks.join()).toContain('the vote order is not strict');
  expect([answersOf(shared), shared.orders]).toEqual([answersOf(plain), plain.orders]);
});
