import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWhole } from '../../src/text/files.js';
import { flecheck, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';

const STORY = 'servers 3\nstart 1\n';

test.each([
  ['run', 'input', '--out', './input'],
  ['run', 'input', '--out', 'link'],
  ['show', 'input', '--out', 'input'],
  ['conform', '--jar', 'input', '--out', 'input'],
])('%s %s %s %s does not replace its input', (...args) => {
  const cwd = scratch({ input: STORY });
  symlinkSync('input', join(cwd, 'link'));
  const { status, stderr } = flecheck(args, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('is an input of this command')]);
  expect(readFileSync(join(cwd, 'input'), 'utf8')).toBe(STORY);
});

test('a link is followed, and a private file stays private', async () => {
  const folder = scratch({ file: 'old' });
  const [file, link] = [join(folder, 'file'), join(folder, 'link')];
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await writeWhole(link, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect([lstatSync(link).isSymbolicLink(), lstatSync(file).mode & 0o777]).toEqual([true, 0o600]);
});

test('a pipe is written to, not replaced', async () => {
  const pipe = join(scratch(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const [text] = await Promise.all([readFile(pipe, 'utf8'), writeWhole(pipe, 'new')]);
  expect([text, lstatSync(pipe).isFIFO()]).toEqual(['new', true]);
});

test("an earlier run's counterexample is kept, and said to be old", () => {
  const cwd = scratch();
  const flags = [
    '--zxids',
    '0,0,0',
    '--until',
    'elected',
    '--property',
    'elected-by-quorum',
    '--out',
    'found',
  ];
  expect(flecheck(['check', '--rules', '3.3.6', ...flags], { cwd })).toMatchObject({ status: 1, stderr: '' });
  expect(flecheck(['check', ...flags], { cwd })).toMatchObject({
    status: 0,
    stderr:
      'warning: found/elected-by-quorum.trace.json is from an earlier run; this one has no such trace\n',
  });
  expect(existsSync(join(cwd, 'found/elected-by-quorum.trace.json'))).toBe(true);
});

// Not even root can write there.
needs('/proc', existsSync('/proc/self'))('a place that cannot be written', () => {
  test.each([
    ['check', '--out', '/proc'],
    ['check', '--out', '/proc/new/folder'],
    ['diff', '3.8', '3.9', '--out', '/proc'],
    ['simulate', '--out', '/proc'],
    ['bugs', '--out', '/proc'],
    ['conform', '--jar', 'none.jar', '--out', '/proc/new/trace.json'],
    ['run', 'none.txt', '--out', '/proc'],
  ])('is refused before the work: %s %s %s', (...args) => {
    const stderr = expect.stringMatching(/^flecheck: \/proc\S*: cannot (write|create) it: .*\n$/);
    expect(flecheck(args)).toEqual({ status: 2, stdout: '', stderr });
  });
});

test('a failure to write after the search still prints the report', () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'found/report.json'), { recursive: true });
  const args = ['check', '--rules', '3.3.6', '--zxids', '0,0,0', '--until', 'elected'];
  expect(flecheck([...args, '--out', 'found'], { cwd })).toEqual({
    status: 2,
    stdout: expect.stringMatching(/^(?!.*found\/).*FAIL/s),
    stderr: expect.stringMatching(/^flecheck: found\/report.json: cannot write it: .*\n$/),
  });
  expect(readdirSync(join(cwd, 'found'))).toEqual(['report.json']);
});
