import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flecheck, ROOT, scratch } from '../support/cli.js';

const FAILOVER = join(ROOT, 'spec/scenarios/failover.scenario');

test('prints each vote and ballot box after each command', () => {
  const { status, stdout, stderr } = flecheck(['run', '-'], { input: 'start 1 2\ndeliver all\n' });
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.slice(stdout.indexOf('  2  deliver all')).split('\n')).toEqual([
    '  2  deliver all',
    '       6 steps',
    '       id  state    round  vote        epoch  accepted  zxid  phase  ballot box',
    '       1   LOOKING  1      2 (0, 0.0)  0      0         0.0   -      1:2,2:2 (waiting)',
    '       2   LOOKING  1      2 (0, 0.0)  0      0         0.0   -      1:2,2:2 (waiting)',
    '       3   DOWN     -      -           0      0         0.0   -      -',
    '',
    'passed: 0 expectations met, 8 steps',
    '',
  ]);
});

test('--json is one document, and --out is its trace', () => {
  const out = join(scratch(), 'new/failover.json');
  const { status, stdout } = flecheck(['run', FAILOVER, '--json', '--out', out]);
  const document = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(document).toMatchObject({ format: 'flecheck-run', version: 1, verdict: 'passed' });
  expect(document.commands.at(-1)).toMatchObject({ passed: true, stepsTaken: document.trace.steps.length });
  expect(JSON.parse(readFileSync(out, 'utf8'))).toEqual(document.trace);
});

test('a failed expect is exit code 1, and its trace is still written', () => {
  const cwd = scratch({ 'a.scenario': 'start all\nsettle\nexpect leader 2\n' });
  const { status, stdout } = flecheck(['run', 'a.scenario', '--out', 'a.json'], { cwd });
  expect([status, existsSync(join(cwd, 'a.json'))]).toEqual([1, true]);
  expect(stdout).toContain('  3  expect leader 2: FAILED, 3 leads\n\nfailed at line 3:');
});

test('a typo is exit code 2, with its line and the nearest command, and nothing is written', () => {
  const cwd = scratch({ 'a.scenario': 'start all\n\nsettel\u001b\n' });
  expect(flecheck(['run', 'a.scenario', '--out', 'a.json'], { cwd })).toEqual({
    status: 2,
    stdout: '',
    stderr: 'flecheck: a.scenario, line 3: unknown command "settel\\u001b"; the nearest is "settle"\n',
  });
  expect(existsSync(join(cwd, 'a.json'))).toBe(false);
});

test('a file with CRLF, a byte order mark, tabs and upper case runs like the clean one', () => {
  const text = readFileSync(FAILOVER, 'utf8').toUpperCase().replaceAll(' ', '\t').replaceAll('\n', '\r\n');
  const saved = flecheck(['run', join(scratch({ a: `\uFEFF${text}` }), 'a')]);
  expect(saved.status).toBe(0);
  expect(saved.stdout.toUpperCase()).toBe(flecheck(['run', FAILOVER]).stdout.toUpperCase());
});

test('a rules file is loaded only through --rules', () => {
  const cwd = scratch({
    'a.scenario': 'rules ./low.js\nstart all\nsettle\nexpect leader 1\n',
    'low.js': `import { writeFileSync } from 'node:fs';
      import { defineRules } from 'flecheck';
      writeFileSync('loaded', '');
      export default defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader < b.leader }));`,
  });
  const refused = flecheck(['run', 'a.scenario'], { cwd });
  expect([refused.status, existsSync(join(cwd, 'loaded'))]).toEqual([2, false]);
  expect(refused.stderr).toContain('line 1: "./low.js" is no release');
  const passed = flecheck(['run', 'a.scenario', '--rules', 'low.js'], { cwd });
  expect([passed.stderr, passed.status, existsSync(join(cwd, 'loaded'))]).toEqual(['', 0, true]);
});

test('a settle with no end and no cycle is exit code 3', () => {
  // No leader is ever established, and each decided vote differs from all before it.
  const cwd = scratch({
    'a.scenario': 'servers 1\nstart 1\nsettle\nexpect leader none\n',
    'restless.js': `import { defineRules } from 'flecheck';
      export default defineRules('3.9', () => ({
        newLeaderQuorum: () => false,
        decidedVote: (vote) => ({ ...vote, version: vote.round }),
      }));`,
  });
  const { status, stdout } = flecheck(['run', 'a.scenario', '--rules', 'restless.js'], { cwd });
  expect([status, stdout]).toEqual([
    3,
    expect.stringContaining('no answer: the calm schedule ran out of steps'),
  ]);
});

test.each([
  [['missing.scenario'], 'missing.scenario: cannot read it'],
  [[FAILOVER, '--rules', '3.9', '--rules', '3.8'], '--rules: give one value'],
])('%j is exit code 2', (args, message) => {
  const { status, stderr } = flecheck(['run', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
