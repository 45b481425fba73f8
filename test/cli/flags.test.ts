import { expect, test } from 'vitest';
import { flecheck } from '../support/cli.js';

const QUICK = ['--zxids', '0,0,0', '--until', 'elected', '--down', '1'];

test.each([
  [['chek'], 'there is no such command; did you mean check?'],
  [['check', '--no-rules'], 'no-rules'],
  [['config', '--no-myid', 'zoo.cfg'], 'no-myid'],
  [['rules', '--next-rules', '3.9'], ': next-rules\n'],
  [['check', '--next-rules', '3.8', '--until', 'elected'], 'an upgrade needs the handshake'],
  [['rules', '--json=yes'], 'json'],
  [['rules', '--', '3.4'], '3.4: nothing may follow --'],
  [['logs', '--', 'a.log'], '--'],
  [['init', '--rules', ''], '--rules: give one value'],
  [['conform', '--jar', 'a.jar', '--steps', ''], '--steps: give one value'],
  [['show', 'a.json', '--format', 'pdf'], '--format takes text, html, mermaid, itf or scenario, not "pdf"'],
  [['show', 'a.json', '--format', 'itf', '--json'], 'give --format or --json, not both'],
])('%j is refused in one line', (args, cause) => {
  const { status, stdout, stderr } = flecheck(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^flecheck: .*\n$/);
  expect(stderr).toContain(cause);
});

test('show takes a format in any case, and --json gives the trace that was picked', () => {
  const input = flecheck(['check', ...QUICK, '--json']).stdout;
  const show = (...flags) => flecheck(['show', '-', '--trace', 'all-agree', ...flags], { input }).stdout;
  const { trace } = JSON.parse(input).properties.find(({ name }) => name === 'all-agree');
  expect(JSON.parse(show('--json'))).toEqual(trace);
  expect(show('--format', 'Mermaid')).toMatch(/^sequenceDiagram/);
});

test('no outcome is no line', () => {
  const flags = ['--zxids', '0,0,0', '--until', 'elected', '--max-states', '1', '--outcomes'];
  expect(flecheck(['check', ...flags])).toMatchObject({ status: 3, stdout: '' });
});
