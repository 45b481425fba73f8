import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { replay } from '../../../src/features/replay/replay.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { flecheck, scratch } from '../../support/cli.js';

const traceOf = async (text) => structuredClone((await runScenario({ name: 'story', text }, {})).trace);
const election = () => traceOf('servers 3\ndisk 1 zxid=1.10\nstart 1\nstart 2\nsettle\n');
const indexOf = ({ steps }, wanted) => steps.findIndex(({ action }) => action === wanted);

describe('replay', () => {
  test('passes a trace as it was recorded, however its zxids are spelt', async () => {
    const trace = await election();
    expect(await replay(trace)).toMatchObject({ replays: true, rules: '3.9.5', failure: null, notes: [] });
    const respelt = JSON.stringify(trace).replaceAll('0x10000000a', '0x010000000A');
    expect(respelt).toContain('0x010000000A');
    expect((await replay(JSON.parse(respelt))).failure).toBeNull();
  });

  test.each([
    [
      'deliver',
      (step) => Object.assign(step.message, { round: 9 }),
      /^the message from \d to \d was never sent$/,
    ],
    ['deliver', (step) => Object.assign(step, { server: 3 }), /^server 3 cannot deliver: it is DOWN$/],
    [
      'deliver',
      (step) => Object.assign(step, { action: 'finalize', message: undefined }),
      /cannot finalize: it is LOOKING and not in the finalize wait$/,
    ],
    [
      'finalize',
      (step) => Object.assign(step, { action: 'timeout' }),
      /cannot timeout: it is LOOKING in the finalize wait$/,
    ],
    [
      'finalize',
      (step) => Object.assign(step.servers[1], { leader: 3 }),
      /^server 2 has leader 1, where the trace has 3$/,
    ],
    [
      'ack-epoch',
      (step) => Object.assign(step, { action: 'up-to-date' }),
      /cannot up-to-date: it is FOLLOWING in phase accepted$/,
    ],
  ])('names the first step that is wrong: an edited %s (%#)', async (action, edit, reason) => {
    const trace = await election();
    const at = indexOf(trace, action);
    edit(trace.steps[at]);
    expect((await replay(trace)).failure).toEqual({ step: at + 1, reason: expect.stringMatching(reason) });
  });

  test('holds a trace to its budgets', async () => {
    const trace = await traceOf('servers 3\nstart 1\ncrash 1\nstart 1\ncrash 1\n');
    trace.config.budgets = { crashes: 1, giveUps: 0, writes: 0, wipes: 0 };
    expect((await replay(trace)).failure).toEqual({
      step: 4,
      reason: "it passes the trace's budget of 1 for crashes",
    });
  });

  test('tests the property too, or says that it could not', async () => {
    const trace = await election();
    expect(await replay({ ...trace, property: 'best-loses' })).toMatchObject({
      replays: false,
      failure: { step: null },
    });
    const unknown = await replay({ ...trace, property: 'my-own' });
    expect(unknown).toMatchObject({ replays: true, propertyChecked: false });
    expect(unknown.notes).toEqual([expect.stringContaining('no property my-own')]);
    const agreed = await traceOf('servers 3\nstart 1\nstart 2\nstart 3\nsettle\n');
    expect(await replay({ ...agreed, property: 'all-agree' })).toMatchObject({
      replays: true,
      propertyChecked: true,
    });
  });

  test('delivers a message that nobody sent only if it is marked, and says so', async () => {
    const trace = await traceOf('servers 3\nstart 1\n');
    const message = { from: 2, state: 'LOOKING', leader: 2, zxid: '0x0', peerEpoch: 0, round: 1 };
    const step = {
      action: 'deliver',
      server: 1,
      message,
      servers: [{ id: 1, state: 'LOOKING', round: 1, leader: 2 }],
    };
    expect((await replay({ ...trace, steps: [...trace.steps, step] })).failure.step).toBe(2);
    const marked = await replay({ ...trace, steps: [...trace.steps, { ...step, stray: true }] });
    expect(marked).toMatchObject({
      replays: true,
      notes: [expect.stringContaining('No server of the trace sent 1')],
    });
  });
});

describe('flecheck replay', () => {
  const run = (trace, ...flags) => flecheck(['replay', '-', ...flags], { input: JSON.stringify(trace) });

  test('exits 0 if it replays, and 1 with the step if other rules forbid it', async () => {
    const trace = await election();
    const { length } = trace.steps;
    expect(run(trace)).toEqual({
      status: 0,
      stdout: `The trace replays under rules 3.9.5 (${length} steps).\n`,
      stderr: '',
    });
    const rules = `import { defineRules } from 'flecheck';
      export default defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader > b.leader }));`;
    const { status, stdout } = run(
      trace,
      '--rules',
      join(scratch({ 'by-id.ts': rules }), 'by-id.ts'),
      '--json',
    );
    const firstAdoption = trace.steps.findIndex(({ event }) => event.adopted) + 1;
    expect(JSON.parse(stdout)).toMatchObject({
      format: 'flecheck-replay',
      version: 1,
      failure: { step: firstAdoption },
    });
    expect(status).toBe(1);
  });

  test("passes a bug's counterexample under the bug's rules, and fails it under the fix", () => {
    const out = scratch();
    flecheck(['bugs', '1514', '--out', out]);
    const file = join(out, 'ZOOKEEPER-1514.trace.json');
    expect(flecheck(['replay', file])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('still violates'),
    });
    const fixed = flecheck(['replay', file, '--rules', 'ZOOKEEPER-1514-fixed']);
    expect(fixed.stdout).toMatch(
      /at step \d+ of \d+, server \d has state LOOKING, where the trace has LEADING/,
    );
    expect(fixed.stdout).toContain('That rules out this trace alone.');
    expect(fixed.status).toBe(1);
  });

  test('never runs a rules file that the trace names', async () => {
    const folder = scratch({
      'rules.js': "import fs from 'node:fs'; fs.writeFileSync(new URL('ran', import.meta.url), '');",
    });
    const trace = await election();
    trace.config.rules = join(folder, 'rules.js');
    const { status, stderr } = run(trace);
    expect(stderr).toContain('is run only if you pass it with --rules');
    expect([status, existsSync(join(folder, 'ran'))]).toEqual([2, false]);
    expect(run(trace, '--rules', '3.9').status).toBe(0);
  });

  test("keeps a trace's text from driving the terminal", async () => {
    const { stdout } = run({ ...(await election()), property: '\u001b[2J' });
    expect(stdout).toContain('no property \\u001b[2J,');
  });

  test('exits 2 for a file that is cut short, and for a repeated flag', async () => {
    const trace = await election();
    const cut = flecheck(['replay', '-'], { input: JSON.stringify(trace).slice(0, 500) });
    expect([cut.status, cut.stdout]).toEqual([2, '']);
    expect(run(trace, '--rules', '3.8', '--rules', '3.9')).toMatchObject({
      status: 2,
      stderr: 'flecheck: --rules: give one value\n',
    });
  });
});
