import { expect, test } from 'vitest';
import { begin } from '../../../spec/cluster/start.js';
import { planOf } from '../../../src/features/check/plan-of.js';
import { replay } from '../../../src/features/replay/replay.js';
import { planRun } from '../../../src/features/simulate/episodes.js';
import { RandomScheduler } from '../../../src/features/simulate/random-scheduler.js';
import { simulate } from '../../../src/features/simulate/simulate.js';

const FIVE = { servers: 5, until: 'replicated' };

test("a random run takes the spec's own steps, with its links closed at each fault", async () => {
  const job = { ...FIVE, rules: '3.8.0', zxids: ['1.1', '1.1', '1.2', '1.2', '1.2'] };
  const plan = await planOf({ ...job, crashes: 10, giveUps: 30, writes: 3 });
  const taken = new Set();
  for (let run = 0; run < 12; run++) {
    const { episodes, random } = planRun(1, run);
    const walk = begin(plan.first, plan.ruleSet);
    const transitions = [...new RandomScheduler(walk.cluster, walk.setup, plan, random).run(episodes)];
    expect(walk.takeAll(transitions.map(({ action }) => action))).toBe(true);
    if (transitions.length > 0) expect(walk.cluster.servers).toEqual(transitions.at(-1).after.servers);
    for (const { action } of transitions) taken.add(action.action);
  }
  expect([...taken]).toEqual(expect.arrayContaining(['read-packet', 'read-ack', 'apply', 'log-late']));
});

test('five servers of 3.4.10 come to disagree, in a trace that replays', async () => {
  const { properties } = await simulate({
    ...FIVE,
    rules: '3.4.10',
    properties: ['replicas-agree'],
    runs: 200,
  });
  expect(properties).toMatchObject([{ verdict: 'violated' }]);
  expect(properties[0].trace.diagnosis).toMatch(/^\d serves at zxid/);
  expect(await replay(properties[0].trace)).toMatchObject({ replays: true, propertyChecked: true });
});
