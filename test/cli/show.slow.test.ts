import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failingReport, subtleDiff } from '../render/searches.js';
import { bare, cyclic, eventful, twoLeading } from '../render/stories.js';
import { flecheck, scratch } from '../support/cli.js';

const trace = await twoLeading();
const show = (document, ...flags) => flecheck(['show', '-', ...flags], { input: JSON.stringify(document) });

test.each([
  ['text', /^two-leading\n/],
  ['html', /^<!doctype html>/],
  ['mermaid', /^sequenceDiagram\n/],
  ['itf', /"vars": \[/],
  ['scenario', /\nfinalize 3\n/],
])('a trace with only the required fields shows as %s, the same in a file', (format, pattern) => {
  const out = join(scratch(), 'new/out');
  const { status, stdout, stderr } = show(bare(trace), '--format', format);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(pattern);
  expect(show(bare(trace), '--format', format, '--out', out).stdout).toBe('');
  expect(readFileSync(out, 'utf8')).toBe(stdout);
});

test('`run` passes the scenario of a trace', async () => {
  for (const story of [trace, await eventful(), await cyclic()]) {
    const { stdout: input } = show(story, '--format', 'scenario');
    expect(flecheck(['run', '-'], { input })).toMatchObject({ status: 0, stderr: '' });
  }
});

test('a report shows as `check` prints it, or gives up one of its traces', async () => {
  const report = await failingReport();
  expect(show(report).stdout).toMatch(/VIOLATED +recovers/);
  expect(show(report, '--trace', 'best-loses').stdout).toMatch(/^best-loses is possible\n/);
  expect(show(report, '--format', 'mermaid')).toEqual({
    status: 0,
    stdout: expect.stringContaining('recovers is violated'),
    stderr: expect.stringMatching(
      /^warning: this is the trace recovers; --trace picks another: two-leading, /,
    ),
  });
  const { stdout: input } = show(report, '--format', 'scenario');
  expect(input).toContain('expect cycle');
  expect(flecheck(['run', '-'], { input }).status).toBe(0);
  expect(show({ ...report, properties: [], leaderTraces: [] }, '--format', 'itf')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'flecheck: -: it holds no trace\n',
  });
});

test('a diff shows as `diff` prints it, or gives up either run', async () => {
  const diff = await subtleDiff();
  expect(show(diff).stdout).toContain('DIFFERENT: 3.9.5 and 3.5.4');
  expect(show(diff, '--format', 'scenario').stdout).toContain('\nrules 3.9.5\n');
  expect(show(diff, '--format', 'scenario', '--trace', 'right').stdout).toContain('\nrules 3.5.4\n');
  expect(show(diff, '--trace', 'right/all-agree').stdout).toMatch(/^all-agree is possible\n/);
});

test('colour is for a terminal that has not asked for none', () => {
  const asTerminal = `import { WriteStream } from 'node:tty';
    Object.assign(process.stdout, { isTTY: true, hasColors: () => WriteStream.prototype.hasColors() });`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(asTerminal)}`;
  const isColoured = (env) =>
    flecheck(['show', '-'], { input: JSON.stringify(trace), env: { TERM: 'xterm', ...env } }).stdout.includes(
      '\u001b[',
    );
  expect([{ NODE_OPTIONS }, { NODE_OPTIONS, NO_COLOR: '1' }, {}].map(isColoured)).toEqual([
    true,
    false,
    false,
  ]);
});

test("a trace's rules file is never loaded", () => {
  const cwd = scratch({ 'rules.js': 'process.exit(9)' });
  const input = JSON.stringify({ ...trace, config: { ...trace.config, rules: './rules.js' } });
  for (const format of ['text', 'html', 'scenario'])
    expect(flecheck(['show', '-', '--format', format], { cwd, input }).status).toBe(0);
});

test('a truncated trace gets one line and exit code 2, and nothing is written', () => {
  const cwd = scratch({ 'cut.json': JSON.stringify(trace, null, 2).split('\n').slice(0, 50).join('\n') });
  const { status, stdout, stderr } = flecheck(['show', 'cut.json', '--out', 'out'], { cwd });
  expect([status, stdout, existsSync(join(cwd, 'out'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(/^flecheck: cut.json: line 50, column \d+: .*truncated\n$/);
});

test.each([
  [['--format', 'svg'], 'format'],
  [['--format', 'text', '--format', 'html'], '--format: give one value'],
  [['--trace', 'recovers'], '--trace: - has no trace recovers, only two-leading'],
])('%j is bad usage', (flags, message) => {
  expect(show(trace, ...flags)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a diagram that Mermaid would refuse comes with a warning', async () => {
  const { steps, ...rest } = await eventful();
  const long = { ...rest, steps: Array(8).fill(steps).flat() };
  expect(show(long, '--format', 'mermaid').stderr).toContain('warning: Mermaid refuses more than 50000');
});

test("a scenario's advice quotes the name of a rules file for the shell", () => {
  const custom = { ...trace, config: { ...trace.config, rules: 'my $(rules).ts' } };
  expect(show(custom, '--format', 'scenario').stdout).toContain("--rules 'my $(rules).ts'\n");
});

test.each([[['--format', 'itf']], [['--json']]])('%j escapes control and direction characters', (flags) => {
  const reason = 'é\u001b\u007f\u009b\u202e\u2066\u2028';
  const { stdout } = show({ ...trace, steps: trace.steps.map((step) => ({ ...step, reason })) }, ...flags);
  expect(stdout).toContain('"é\\u001b\\u007f\\u009b\\u202e\\u2066\\u2028"');
  expect(JSON.stringify(JSON.parse(stdout))).toContain(JSON.stringify(reason));
});
