import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runScenario } from '../../src/features/scenario/run-scenario.js';
import { ROOT } from '../support/cli.js';

const FOLDER = join(ROOT, 'reports/findings');
const SCENARIOS = readdirSync(FOLDER).filter((file) => file.endsWith('.scenario'));

describe.each(['3.8.0', '3.9.4'])('under %s', (rules) => {
  const play = (name: string, more = '') =>
    runScenario({ name, text: readFileSync(join(FOLDER, name), 'utf8') + more }, { rules });

  test.each(SCENARIOS)('%s passes, with no fault but broken links', async (name) => {
    const { verdict, commands, trace } = await play(name);
    expect(commands.filter(({ passed }) => passed === false)).toEqual([]);
    expect(verdict).toBe('passed');
    expect(trace.steps.filter(({ action }) => ['crash', 'wipe', 'resume'].includes(action))).toEqual([]);
  });

  test.each([
    ['trunc-loss.scenario', 'none'],
    ['trunc-loss-control.scenario', '2.1'],
  ])('once the network heals after %s, the writes in each log are %s', async (name, writes) => {
    const eachLog = [1, 2, 3].map((id) => `expect ${id} writes=${writes}`);
    const { verdict } = await play(name, ['heal', 'settle', 'expect settled', ...eachLog].join('\n'));
    expect(verdict).toBe('passed');
  });

  test('the refusal that ends zookeeper-4040.scenario repeats for ever', async () => {
    const { verdict } = await play('zookeeper-4040.scenario', 'settle\nexpect cycle');
    expect(verdict).toBe('passed');
  });
});
