import { expect, test } from 'vitest';
import { perform } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { worldOf } from '../../../spec/properties/property.js';
import { calmChange } from '../../../src/ensemble/search/calm-change.js';
import { planWith } from '../../features/check/checking.js';

async function calmEnd(servers, nextServers, order, leader, more = {}) {
  const job = { servers, nextServers, rolling: true, order: [...order].map(Number), leader, ...more };
  const plan = await planWith(job);
  const { setup, cluster } = begin(plan.first, plan.ruleSet);
  const end = calmChange(plan, plan.first)?.reduce((at, action) => perform(at, action, setup).after, cluster);
  return end && { completes: CHANGE_COMPLETES.test(worldOf(end, setup)), giveUps: end.spent.giveUps };
}

// The calm schedule alone spends give-ups on each of these.
test.each([
  [2, 3, '321', 2],
  [3, 4, '1234', 1],
  [3, 5, '12345', 1],
])('from %i to %i in the order %s behind %i, it completes with no give-up', async (...change) => {
  expect(await calmEnd(...change)).toEqual({ completes: true, giveUps: 0 });
});

test('a run that needs more give-ups than the budget has is no example', async () => {
  expect(await calmEnd(3, 2, '123', 3, { rules: '3.3.6' })).toBeUndefined();
  expect(await calmEnd(3, 2, '123', 3, { rules: '3.3.6', giveUps: 9 })).toMatchObject({ completes: true });
});
