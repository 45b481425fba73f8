import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flecheck, ROOT, scratch } from '../support/cli.js';

const fixture = (name) => `test/fixtures/configs/${name}.cfg`;
const OFFICIAL = 'server.1=zoo1:2888:3888;2181 server.2=zoo2:2888:3888;2181 server.3=zoo3:2888:3888;2181';
const BITNAMI = 'zoo1:2888:3888,zoo2:2888:3888,zoo3:2888:3888';

test('explains the example', () => {
  const { status, stdout, stderr } = flecheck(['config', 'docs/examples/zoo.cfg', '--myid', '1']);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toContain('Quorums: any 3 of the 5 voters.');
  expect(stdout).toContain('Survives: the loss of any 2 voters.');
});

test('--json gives one document, and a warning leaves the exit code at 0', () => {
  const { status, stdout, stderr } = flecheck(['config', '--json', fixture('bom-before-server'), '--myid=2']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    format: 'flecheck-config',
    version: 1,
    voters: [2, 3],
    observers: [],
    minimalQuorums: [[2, 3]],
    warnings: [
      { code: 'ignored-line', file: fixture('bom-before-server'), line: 1 },
      { code: 'even-voters' },
    ],
  });
  expect(stderr).toMatch(/^warning: .*bom-before-server\.cfg:1: ZooKeeper ignores server\.1/);
});

test.each([
  ['a file', ['-'], readFileSync(join(ROOT, fixture('crlf')))],
  ['a file, with no argument', [], readFileSync(join(ROOT, fixture('three')))],
  ["the official image's list", ['-'], `${OFFICIAL}\n`],
  ["Bitnami's list", ['-'], `${BITNAMI}\n`],
])('reads from stdin %s', (_, args, input) => {
  const { stdout } = flecheck(['config', ...args, '--json'], { input });
  expect(JSON.parse(stdout)).toMatchObject({ files: ['stdin'], voters: [1, 2, 3], warnings: [] });
});

test('compares arguments and stdin', () => {
  const { status, stdout } = flecheck(['config', OFFICIAL, '-', BITNAMI], { input: BITNAMI });
  expect(status).toBe(0);
  expect(stdout).toContain('The 3 files agree');
});

test('files that disagree give exit code 1', () => {
  const { status, stdout } = flecheck(['config', fixture('three'), fixture('four')]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /server\.4 +absent +in .*three\.cfg\n +127\.0\.0\.4:2888:3888:participant +in .*four\.cfg/,
  );
});

test('a standalone server is a usable answer', () => {
  expect(flecheck(['config', fixture('standalone')])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('standalone server'),
  });
});

test('control characters in a file never reach the terminal', () => {
  const cwd = scratch({ 'zoo.cfg': 'server.1=a\u001b[2J:1:2\nserver.2=b\\n:1:2' });
  const { stdout, stderr } = flecheck(['config', 'zoo.cfg'], { cwd });
  expect(stdout).toContain('a\\u001b[2J');
  expect(stdout).toContain('b\\u000a');
  expect(stdout + stderr).not.toContain('\u001b');
});

test.each([
  [[fixture('observer-misspelt')], /observer-misspelt\.cfg:9: /],
  [[fixture('three'), 'nowhere.cfg'], /nowhere\.cfg: cannot read it/],
  [['docs'], /docs: cannot read it/],
  [[], /stdin: not a ZooKeeper configuration/],
  [['-', '-'], /only once/],
  [[fixture('three'), '--myid', 'one'], /--myid: "one"/],
  [[fixture('three'), '--myid', '1', '--myid', '2'], /--myid: give one id for each file/],
  [[fixture('three'), '--jsno'], /Unknown argument: --jsno/],
])('%j gives one line and exit code 2', (args, cause) => {
  const { status, stdout, stderr } = flecheck(['config', ...args], { input: '' });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^flecheck: .*\n$/);
  expect(stderr).toMatch(cause);
});
