import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../../src/features/diff/diff.js';
import { renderDiff } from '../../../src/features/diff/text/diff-text.js';
import { flecheck, scratch } from '../../support/cli.js';
import { BY_ID, REFACTORING, rulesFile } from './rules-files.js';

const CALM = ['--zxids', '2,1,1', '--until', 'elected', '--give-ups', '0', '--exact-bounds'];
const CALM_JOB = { zxids: [2, 1, 1], until: 'elected', giveUps: 0, workers: 1 };

test('a difference is exit code 1, side by side, and its files can be shown and replayed', () => {
  const out = scratch();
  const { status, stdout } = flecheck(['diff', '3.5.4', '3.5.8', ...CALM, '--out', out]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/They part at step \d+, because of decidedVote:/);
  expect(stdout).toMatch(/currentVote\.round +-1 +1\n/);
  expect(JSON.parse(readFileSync(join(out, 'diff.json'), 'utf8'))).toMatchObject({
    format: 'flecheck-diff',
    same: false,
  });
  expect(flecheck(['show', join(out, 'diff.json'), '--format', 'html']).status).toBe(0);
  expect(flecheck(['replay', join(out, 'right.trace.json')]).status).toBe(0);
});

test('the same is 0, and a rule that was never reached is 3', () => {
  const same = flecheck(['diff', '3.9', rulesFile(REFACTORING), ...CALM, '--json']);
  expect([same.status, JSON.parse(same.stdout).same]).toEqual([0, true]);
  const { status, stdout } = flecheck(['diff', '3.7.2', '3.8.4', ...CALM]);
  expect(status).toBe(3);
  expect(stdout).toContain('consultsOracle needs --oracle POLICY');
  expect(stdout).not.toContain('SAME');
});

test('--outcomes prints only what vanishes and appears', () => {
  const { status, stdout } = flecheck(['diff', '3.9', rulesFile(BY_ID), ...CALM, '--outcomes']);
  const lines = stdout.trimEnd().split('\n');
  expect(status).toBe(1);
  expect(lines).toContain('- 1:LEADING/1/1 2:FOLLOWING/1/1 3:FOLLOWING/1/1');
  expect(lines).toContain('+ 1:FOLLOWING/1/2 2:LEADING/1/2 3:LOOKING/1/3');
  expect(lines.filter((line) => !/^[+-] 1:/.test(line))).toEqual([]);
});

test.each([
  [['3.10', '3.9'], 'LEFT: 3.10 is not a known release'],
  [['3.9', 'missing.ts'], 'missing.ts'],
  [['3.8', '3.9', '--rolling', '--next-rules', '3.9'], 'no --server-rules or --next-rules: check does'],
  [['3.9', '3.8', '--format', 'html'], '--format takes text or markdown'],
  [['3.9', '3.8', '--format', 'markdown', '--json'], 'not both'],
  [['3.9', '3.8', '--thorough', '--exact-bounds'], 'not both'],
  [['3.9', '3.8', '--max-seconds', '0'], '--max-seconds takes one number above 0'],
])('%j is bad input', (args, message) => {
  const { status, stdout, stderr } = flecheck(['diff', ...args]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr.split('\n')).toEqual([expect.stringContaining(message), '']);
});

test('a rule that throws in a real step is bad input, not a difference', async () => {
  const file = rulesFile('decidedVote: (vote) => vote.no.such');
  await expect(diff('3.9', file, CALM_JOB)).rejects.toThrow(/rules\.ts.*decidedVote threw/);
});

test('Markdown has the conclusion first, and tables', async () => {
  const lines = renderDiff(await diff('3.9', rulesFile(BY_ID), CALM_JOB), 'markdown').split('\n');
  expect(lines[0]).toMatch(/^### DIFFERENT: `3\.9\.5` and `.*rules\.ts` do not act alike\.$/);
  expect(lines).toContain('|  | left | right |');
  expect(lines).toContain('| can be elected | 1, 3 | 2, 3 |');
});

test("a user's text is no markup, mention or terminal command", async () => {
  const result = await diff('3.9', rulesFile(BY_ID), CALM_JOB);
  const hostile = '`a|b` <img src=x> [x](y) @team\n# \x1b[2J\\';
  result.right.config.rules = hostile;
  result.left.config.from = hostile;
  result.verdicts.push({ name: hostile, left: null, right: 'holds' });

  const markdown = renderDiff(result, 'markdown');
  const spans = [...markdown.matchAll(/<code>(.*?)<\/code>/g)].map(([, inner]) => inner);
  const decoded = (span) => span.replace(/&#(\d+);/g, (_, point) => String.fromCodePoint(Number(point)));
  expect(spans).toHaveLength(5);
  for (const span of spans) {
    expect(span.replace(/&#\d+;/g, '')).toMatch(/^[\w ,/-]+$/);
    expect(decoded(span)).toContain('`a|b` <img src=x> [x](y) @team\\u000a# \\u001b[2J\\');
  }
  expect(markdown.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/img|team/);
  expect(renderDiff(result, 'text')).not.toMatch(/[^\P{Cc}\n]|^#/mu);
});
