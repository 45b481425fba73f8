import { expect, test } from 'vitest';
import { causeOf } from '../../../spec/bugs/causes.js';
import { noFindings } from '../../../src/ensemble/search/findings.js';
import { keepViolation } from '../../../src/ensemble/search/violations.js';
import { Searchers } from '../../../src/features/check/searchers.js';
import { surveyUpgrade } from '../../../src/features/check/upgrade-orders.js';
import { planWith } from './checking.js';

const RUNNING = [3, 4, 5];

/** Each order of restarts ends in a state of its own, and those of the same servers differ only in zxids. */
function scriptedStage(start, plan, failsAfter) {
  const done = start.prefix.filter(({ action }) => action === 'restart').map(({ server }) => server);
  const keys = RUNNING.filter((id) => !done.includes(id)).map((next) => [
    next,
    { key: `${done} ${next}`, keyButZxids: `${done.toSorted()} ${next}` },
  ]);
  const findings = {
    ...noFindings(),
    rests: [{ keys: new Map(keys), actions: [], budgetsLeft: plan.budgets }],
  };
  if (`${done}` === failsAfter)
    keepViolation(findings, causeOf('recovers', [], plan.ruleSet), { start, actions: [] });
  return findings;
}

// The last stage of 3,4,5 has `recovers` checked in every state, and stands in for that of 4,3,5.
test.each([
  ['3,4,5', [], { '3,4,5': 'unsafe', '4,3,5': 'incomplete' }],
  ['4,3,5', [], { '4,3,5': 'unsafe' }],
  ['3,4,5', ['shared-recovery'], { '3,4,5': 'unsafe' }],
])(
  'if the last stage of %s fails, without %j, all orders are safe but %j',
  async (order, without, expected) => {
    const plan = await planWith({
      servers: 5,
      down: [1, 2],
      leader: 5,
      rules: '3.8',
      nextRules: '3.9',
      without,
    });
    const searchers = new Searchers(plan);
    searchers.run = async ({ start }) => scriptedStage(start, plan, order);
    const total = noFindings();
    await surveyUpgrade(plan, searchers, total);
    const notSafe = total.orders.filter(({ verdict }) => verdict !== 'safe');
    expect(total.orders).toHaveLength(6);
    expect(Object.fromEntries(notSafe.map(({ order, verdict }) => [order, verdict]))).toEqual(expected);
  },
);

test('a known bug excuses no order that stalls, though the stage that stands in for it has that bug', async () => {
  const job = { servers: 5, down: [1, 2], leader: 5, rules: '3.8', nextRules: '3.9', ignoreKnown: true };
  const plan = await planWith(job);
  const known = causeOf('recovers', ['epoch-refused-for-ever'], plan.ruleSet);
  const searchers = new Searchers(plan);
  searchers.run = async ({ start }) => {
    const findings = scriptedStage(start, plan);
    if (findings.rests[0].keys.size > 0) return findings;
    keepViolation(findings, known, { start, actions: [] });
    return { ...findings, rests: [] };
  };
  const total = noFindings();
  await surveyUpgrade(plan, searchers, total);
  expect(new Set(total.orders.map(({ verdict }) => verdict))).toEqual(new Set(['stalls', 'incomplete']));
});
