import { expect, test } from 'vitest';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { leadersIn } from '../../../src/ensemble/model/outcomes.js';
import { searchPooled } from '../../../src/ensemble/search/pooled-search.js';
import { stepsOf } from '../../../src/ensemble/search/witness-trace.js';
import { searchStart } from '../../../src/ensemble/search-with-fallbacks.js';
import { answerOf } from '../../../src/features/sweep/answer.js';
import { checked, planWith, verdictsOf } from '../../features/check/checking.js';

const UNLIMITED = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };

// biome-ignore format: a table
test.each([
  [1, 3, '123', 1, {}], [1, 3, '213', 1, { giveUps: 1 }], [1, 3, '231', 1, {}], [1, 2, '21', 1, { wipes: 1 }],
  [2, 3, '321', 2, {}], [2, 3, '132', 1, {}], [2, 3, '312', 2, { writes: 1 }], [3, 2, '213', 2, {}],
  [1, 2, '12', 1, { crashes: 1, rules: '3.3.6' }], [3, 4, '3124', 3, {}], [3, 5, '14523', 3, {}],
  [2, 3, '321', 2, { serverRules: ['3.4.14', '3.8', '3.4.14'] }], [3, 2, '213', 3, { serverRules: ['3.8', '3.4.14', '3.9'] }],
])('from %i to %i in the order %s behind %i with %j, pooling misses nothing', async (servers, nextServers, order, leader, more) => {
  const job = { servers, nextServers, rolling: true, order: [...order].map(Number), leader, ...more };
  const plan = await planWith({ ...job, stopAtViolation: true });
  const exact = await searchStart(plan, plan.first, UNLIMITED);
  const { stoppedBy, pooled, witnesses } = await searchPooled(plan, plan.first, UNLIMITED);
  expect(stoppedBy).toBe(exact.stoppedBy);
  if (stoppedBy) return;
  expect([...pooled.leaders]).toEqual(expect.arrayContaining([...exact.outcomes].flatMap(leadersIn)));
  expect([...pooled.established]).toEqual(expect.arrayContaining([...exact.established]));
  expect(stepsOf(CHANGE_COMPLETES, witnesses.get('all-agree'), plan.ruleSet)).not.toBeNull();
});

test('a survey gives the same answers with pooling and without', async () => {
  const job = { servers: 3, nextServers: 4, rolling: true, order: [1, 2, 4, 3], leader: 3, outcomes: false };
  const [pooled, exact] = [await checked(job), await checked({ ...job, without: ['pooled-mail'] })];
  expect(pooled.reductions.used).toContain('pooled-mail');
  expect(exact.reductions.used).not.toContain('pooled-mail');
  const answers = (report) => [
    verdictsOf(report),
    report.orders,
    report.possibleLeaders,
    report.establishedLeaders,
  ];
  expect(answers(pooled)).toEqual(answers(exact));
  expect([answerOf(pooled).outcomes, answerOf(exact).outcomes]).toEqual([null, exact.stats.outcomes]);
});
