import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FINDINGS } from '../../spec/bugs/bugs.js';
import { runScenario } from '../../src/features/scenario/run-scenario.js';
import { ROOT } from '../support/cli.js';
import { LATECOMER_AHEAD } from '../support/story.js';

const FOLDER = join(ROOT, 'reports/findings');
const FILES = readdirSync(FOLDER);
const play = (name: string, rules: string, more = '') =>
  runScenario({ name, text: readFileSync(join(FOLDER, name), 'utf8') + more }, { rules });

// biome-ignore format: a table
const OF_THE_SYNC = [
  ['cut-before-uptodate', ['3.8.6', '3.9.2']],
  ['promoted-observer', ['3.8.6', '3.9.5']],
  ['trunc-loss-fix', [join(FOLDER, 'trunc-loss-fix.ts')]],
  ['trunc-past-log', ['3.8.6', '3.9.5']],
  ['trunc-target-absent', ['3.8.0', '3.9.5']],
  ['zookeeper-2846', ['3.8.6', '3.9.5']],
];
const OF_THE_ORACLE = ['lost-write', 'not-asked', 'stuck-write', 'unlogged-commit'].map((name) => [
  `oracle-${name}`,
  ['3.8.0', '3.9.5'],
]);
const OF_LINKS_ALONE = ['trunc-loss', 'trunc-loss-control', 'zookeeper-4040'].map(
  (name) => `${name}.scenario`,
);

test('every scenario is played here, and every finding has a page', () => {
  expect(FILES.filter((file) => file.endsWith('.scenario')).sort()).toEqual(
    [...OF_LINKS_ALONE, ...[...OF_THE_SYNC, ...OF_THE_ORACLE].map(([name]) => `${name}.scenario`)].sort(),
  );
  expect(FILES).toEqual(expect.arrayContaining(FINDINGS.map(({ name }) => `${name}.md`)));
});

test.each([...OF_THE_SYNC, ...OF_THE_ORACLE])('%s passes', async (name, releases) => {
  for (const rules of releases) expect((await play(`${name}.scenario`, rules)).verdict).toBe('passed');
});

test('3.9.3 leads with the DIFF of cut-before-uptodate', async () => {
  const { commands } = await play('cut-before-uptodate.scenario', '3.9.3');
  expect(commands.at(-1)).toMatchObject({
    command: 'expect violated established-has-history',
    passed: false,
  });
});

describe.each(['3.8.0', '3.9.4'])('under %s', (rules) => {
  test.each(OF_LINKS_ALONE)('%s passes, with no fault but broken links', async (name) => {
    const { verdict, commands, trace } = await play(name, rules);
    expect(commands.filter(({ passed }) => passed === false)).toEqual([]);
    expect(verdict).toBe('passed');
    expect(trace.steps.filter(({ action }) => ['crash', 'wipe', 'resume'].includes(action))).toEqual([]);
  });

  test.each([
    ['trunc-loss.scenario', 'none'],
    ['trunc-loss-control.scenario', '2.1'],
  ])('once the network heals after %s, the writes in each log are %s', async (name, writes) => {
    const eachLog = [1, 2, 3].map((id) => `expect ${id} writes=${writes}`);
    const { verdict } = await play(name, rules, ['heal', 'settle', 'expect settled', ...eachLog].join('\n'));
    expect(verdict).toBe('passed');
  });

  test('the refusal that ends zookeeper-4040.scenario repeats for ever', async () => {
    const { verdict } = await play('zookeeper-4040.scenario', rules, 'settle\nexpect cycle');
    expect(verdict).toBe('passed');
  });
});

test.each([
  ['step-down', 'expect 3 FOLLOWING phase=serving epoch=3'],
  ['raise-and-step-down', 'expect 3 epoch=4'],
  ['raise-epoch', 'expect 3 FOLLOWING phase=serving epoch=4'],
])('with the fix %s, the server that is shut out gets in', async (fix, expectation) => {
  const text = `${LATECOMER_AHEAD}
    settle
    expect settled
    ${expectation}`;
  const rules = join(FOLDER, `zookeeper-4040-${fix}.ts`);
  expect(
    (await runScenario({ name: fix, text }, { rules })).commands.filter(({ failure }) => failure),
  ).toEqual([]);
});
