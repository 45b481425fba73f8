import { expect, test } from 'vitest';
import { traceSchema } from '../../../src/documents/trace-schema.js';
import { check } from '../../../src/features/check/check.js';
import { replay } from '../../../src/features/replay/replay.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { simulate } from '../../../src/features/simulate/simulate.js';
import { renderSimulation } from '../../../src/features/simulate/simulation-text.js';
import { flecheck } from '../../support/cli.js';

const REVERSED = defineRules('3.9', (base) => ({
  totalOrderPredicate: (a, b, quorum) =>
    base.totalOrderPredicate({ ...a, leader: b.leader }, { ...b, leader: a.leader }, quorum),
}));
const restartsIn = ({ steps }) =>
  steps.filter(({ action }) => action === 'restart').map(({ server }) => server);

async function traceOf(rules, job, name) {
  const { properties } = await simulate({ ...rules, ...job, properties: [name], runs: 30 });
  const trace = traceSchema.parse(JSON.parse(JSON.stringify(properties[0].trace)));
  expect(await replay(trace, rules)).toMatchObject({ replays: true, propertyChecked: true });
  expect((await runScenario({ name, text: traceToScenario(trace) }, rules)).verdict).toBe('passed');
  return trace;
}

test('a mix that cannot elect fails recovers', async () => {
  const trace = await traceOf({ serverRules: [REVERSED, '3.9', '3.9'] }, { servers: 3 }, 'recovers');
  expect(trace.config.serverRules).toHaveLength(3);
});

test('an upgrade fails recovers halfway, though it could complete', async () => {
  const trace = await traceOf({ nextRules: REVERSED }, { servers: 3, crashes: 0 }, 'recovers');
  expect([1, 2]).toContain(restartsIn(trace).length);
  expect(trace.calmFrom).toBeLessThan(40);
});

test('a fault of the next rules is found after a restart, and shrunk', async () => {
  const nextRules = defineRules('3.9', () => ({ commitQuorum: (acks) => acks.length >= 1 }));
  const { properties, stats } = await simulate({
    servers: 3,
    nextRules,
    properties: ['established-has-history'],
  });
  const [{ trace }] = properties;
  expect(restartsIn(trace).length).toBeGreaterThan(0);
  expect(stats.restarts).toBeGreaterThan(stats.runs);
  expect(await replay(trace, { nextRules })).toMatchObject({ replays: true, propertyChecked: true });
});

test('the restarts keep to the order, and go on to the end', async () => {
  const rules = { rules: '3.8', nextRules: '3.9' };
  const trace = await traceOf(rules, { servers: 3, order: [2, 3, 1], crashes: 0, writes: 0 }, 'all-agree');
  expect(restartsIn(trace)).toEqual([2, 3, 1]);
});

test('runs that never get to the end say so', async () => {
  const nextRules = defineRules('3.9', () => ({ boot: () => null }));
  const simulation = await simulate({ servers: 3, nextRules, runs: 3, properties: ['history-survives'] });
  expect(simulation.stats).toMatchObject({ completedUpgrades: 0 });
  expect(renderSimulation(simulation)).toContain('NOT UPGRADED');
});

test('the command draws an order for more servers than check surveys, with its own default of writes', async () => {
  const flags = '--servers 8 --rules 3.8 --next-rules 3.9 --runs 1 --crashes 0 --give-ups 0 --json';
  const { config, stats } = JSON.parse(flecheck(['simulate', ...flags.split(' ')]).stdout);
  expect(config.budgets.writes).toBe(3);
  expect(stats.restarts).toBeGreaterThan(0);
  await expect(check({ servers: 8, nextRules: '3.9' })).rejects.toThrow('give one with --order');
});
