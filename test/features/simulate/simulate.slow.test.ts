import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBug, jobOf } from '../../../spec/bugs/bugs.js';
import { traceSchema } from '../../../src/documents/trace-schema.js';
import { check } from '../../../src/features/check/check.js';
import { replay } from '../../../src/features/replay/replay.js';
import { simulate } from '../../../src/features/simulate/simulate.js';
import { renderSimulation } from '../../../src/features/simulate/simulation-text.js';
import { flecheck, scratch } from '../../support/cli.js';

const named = ({ properties }, name) => properties.find((property) => property.name === name);
const withVerdict = ({ properties }, wanted) =>
  properties.filter(({ verdict }) => verdict === wanted).map(({ name }) => name);
const timeless = (simulation) => ({ ...simulation, stats: { ...simulation.stats, seconds: 0 } });

async function expectToReplay(trace) {
  expect(await replay(traceSchema.parse(JSON.parse(JSON.stringify(trace))))).toMatchObject({
    replays: true,
    propertyChecked: true,
  });
}

describe('a violation is found and shrunk to a trace that replays', () => {
  test.each([
    [975, { servers: 11 }],
    [335, { servers: 7 }],
    [1343, { servers: 7 }],
    [1514, { servers: 5, until: 'elected' }],
    [1732, { servers: 3 }],
    [261, { servers: 3, wipes: 1 }],
    [4643, { servers: 3, network: 'fifo' }],
  ])('ZOOKEEPER-%i with %o', async (issue, flags) => {
    const { rules, properties } = jobOf(findBug(issue), 'before');
    const simulation = await simulate({ rules, properties, ...flags, runs: 5000 });
    expect(simulation).toMatchObject({
      stoppedBy: 'violation',
      properties: [{ verdict: 'violated', fails: true }],
    });
    await expectToReplay(simulation.properties[0].trace);
  });

  test('even in the start state', async () => {
    // Under 3.4.5, server 3 cannot boot with a zxid from after its currentEpoch.
    const start = { servers: 3, zxids: ['1.1', '1.1', '2.1'], epochs: [1, 1, 1], down: [3] };
    const { properties } = await simulate({ ...start, rules: 'ZOOKEEPER-1653', properties: ['can-restart'] });
    const { trace } = properties[0];
    expect(trace.steps).toHaveLength(trace.searchFrom);
    await expectToReplay(trace);
  });
});

test('a run of hundreds of steps shrinks to the few that matter', async () => {
  const { properties } = await simulate({
    servers: 7,
    until: 'elected',
    zxids: Array(7).fill(0),
    rules: 'ZOOKEEPER-975',
    properties: ['elected-by-quorum'],
  });
  const { steps, searchFrom } = properties[0].trace;
  // The server hears from the other six and from itself, and none of the votes needs a step to be sent.
  expect(steps.length - searchFrom).toBeLessThanOrEqual(9);
});

test.each([
  // A refused boot takes one certain crash, which 200 runs are too few to hit. The next test has it.
  { servers: 3, zxids: ['1.1', '1.2', '1.2'], crashes: 1, giveUps: 0, writes: 0, skip: ['refuses-to-boot'] },
  { servers: 3, leaderLost: 3, zxids: ['1.1', '1.1', '1.1'], crashes: 0, giveUps: 0, writes: 1 },
  { servers: 3, until: 'elected', network: 'fifo', zxids: [0, 0, 0], down: [3], crashes: 1, giveUps: 0 },
  { ensemble: { voters: [1, 2], observers: [3] }, zxids: [0, 0], crashes: 0, giveUps: 1, writes: 0 },
])('it sees what check sees, and no more: %j', async (job) => {
  const [report, simulation] = [await check({ ...job, workers: 1 }), await simulate({ ...job, runs: 200 })];
  expect(report.complete).toBe(true);
  expect(simulation.leadersSeen).toEqual(report.possibleLeaders);
  for (const verdict of ['violated', 'possible'])
    expect(withVerdict(simulation, verdict)).toEqual(withVerdict(report, verdict));
});

test('with more crashes and runs it sees a refused boot', async () => {
  const { properties } = await simulate({ servers: 3, properties: ['refuses-to-boot'], runs: 1000 });
  expect(properties).toMatchObject([{ verdict: 'possible' }]);
});

describe('in a change of membership', () => {
  const calm = { crashes: 0, giveUps: 0, writes: 0 };

  test('it finds that 1 to 3 loses the data, in a trace that replays', async () => {
    const job = { servers: 1, nextServers: 3, rolling: true, properties: ['history-survives'] };
    const { properties } = await simulate({ ...job, ...calm });
    expect(properties).toMatchObject([{ verdict: 'violated' }]);
    await expectToReplay(properties[0].trace);
  });

  test('every run of a reconfig with no faults completes it, under each first leader', async () => {
    const simulation = await simulate({ servers: 3, nextServers: 4, ...calm, runs: 20 });
    expect(named(simulation, 'all-agree').runs).toBe(20);
    expect([simulation.leadersSeen, withVerdict(simulation, 'violated')]).toEqual([[1, 2, 3], []]);
  });

  test('a pass says so if no client wrote', async () => {
    const job = { servers: 3, nextServers: 4, rolling: true, order: [1, 2, 3, 4], runs: 2 };
    expect(renderSimulation(await simulate({ ...job, writes: 0 }))).toMatch(
      /NOTHING FOUND.*\nNo client wrote/,
    );
    expect(renderSimulation(await simulate(job))).toMatch(/3 writes.*NOTHING FOUND[^\n]*\n$/s);
  });

  test('it keeps to --order', async () => {
    const order = [3, 1, 2];
    const job = { servers: 2, nextServers: 3, rolling: true, order, properties: ['all-agree'], runs: 5 };
    const { steps } = (await simulate({ ...job, ...calm })).properties[0].trace;
    expect(steps.filter(({ action }) => action === 'restart').map(({ server }) => server)).toEqual(order);
  });
});

describe('on tcp', () => {
  const job = { servers: 3, network: 'tcp', properties: ['recovers'], runs: 60 };

  test.each([
    ['hang', { connectionFaults: 1, faultKinds: ['dead'] }],
    ['block', { connectionFaults: 1, faultKinds: ['one-way'] }],
    ['lose-port', { connectionFaults: 1, faultKinds: ['no-bind'] }],
    ['connect', { wildcardAddresses: true, rules: '3.5.6' }],
  ])('it finds a failure to recover that needs a %s, in a trace that replays', async (action, flags) => {
    const [{ trace }] = (await simulate({ ...job, ...flags })).properties;
    expect(trace.steps.map((step) => step.action)).toContain(action);
    await expectToReplay(trace);
  });

  test('it finds none after connections that only break', async () => {
    const { stats, properties } = await simulate({
      ...job,
      connectionFaults: 3,
      faultKinds: ['break'],
      runs: 20,
    });
    expect(properties).toMatchObject([{ verdict: 'not-found' }]);
    expect(stats.calmRuns).toBeGreaterThan(10);
  });
});

test('most runs of nine servers elect a leader, and many fail over', async () => {
  const simulation = await simulate({ servers: 9, runs: 20, skip: ['recovers'] });
  expect(simulation.stats.runsWithLeader).toBeGreaterThanOrEqual(16);
  expect(named(simulation, 'write-survives-failover').runs).toBeGreaterThanOrEqual(3);
});

test('the known cycle is reported, and does not end the search', async () => {
  const simulation = await simulate({
    servers: 3,
    acceptedEpochs: [1, 1, 9],
    properties: ['recovers'],
    runs: 60,
  });
  expect(simulation).toMatchObject({ stoppedBy: null, stats: { runs: 60 } });
  expect(simulation.properties).toMatchObject([
    { fails: true, note: expect.stringContaining('ZOOKEEPER-4040') },
  ]);
  await expectToReplay(simulation.properties[0].trace);
});

test('a seed fixes the result, and an example that is asked for by name has a trace', async () => {
  const job = { servers: 5, runs: 10, properties: ['two-leading'], seed: 7 };
  const simulation = await simulate(job);
  expect(timeless(await simulate(job))).toEqual(timeless(simulation));
  expect((await simulate({ ...job, seed: 8 })).stats.steps).not.toBe(simulation.stats.steps);
  await expectToReplay(simulation.properties[0].trace);
});

test('an interrupt gives the whole runs so far', async () => {
  const interrupt = new AbortController();
  const onProgress = ({ runs }) => runs === 3 && interrupt.abort();
  const stopped = await simulate({ servers: 3 }, { signal: interrupt.signal, onProgress });
  const whole = await simulate({ servers: 3, runs: 3 });
  expect(timeless(stopped)).toEqual({ ...timeless(whole), stoppedBy: 'interrupt' });
});

describe('the command', () => {
  test('never says that anything holds', () => {
    for (const format of [[], ['--json']]) {
      const { status, stdout } = flecheck(['simulate', '--runs', '2', ...format]);
      expect(status).toBe(0);
      expect(stdout).toMatch(/not.found/);
      expect(stdout).not.toMatch(/holds|PASS|unreachable/);
    }
  });

  test('writes a trace of a rules file, and the command that replays it', () => {
    const cwd = scratch({
      'r.ts':
        "import { defineRules } from 'flecheck';\nexport default defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader > b.leader }));",
    });
    const run = flecheck(['simulate', '--rules', 'r.ts', '--until', 'elected', '--out', 'out'], { cwd });
    expect(run.status).toBe(1);
    const [, command] = /Replay it: flecheck (.*)/.exec(run.stdout);
    expect(flecheck(command.split(' '), { cwd }).status).toBe(0);
    const stored = JSON.parse(readFileSync(join(cwd, 'out/simulation.json'), 'utf8'));
    expect(withVerdict(stored, 'violated')).toEqual(['elected-has-history']);
  });

  test('has no answer if time runs out before the runs that were asked for', () => {
    const run = flecheck(['simulate', '--until', 'elected', '--runs', '1e9', '--max-seconds', '0.2']);
    expect(run).toMatchObject({ status: 3, stdout: expect.stringContaining('NO ANSWER') });
  });

  test.each([
    ['--seed', 'abc', '--seed: "abc" is not a number'],
    ['--seed', '1.5', '--seed takes one whole number'],
    ['--runs', '0', '--runs takes one whole number'],
    ['--servers', '12', '--servers takes one whole number from 1 to 11'],
    ['--reductions', 'none', 'Unknown argument'],
  ])('refuses %s %s', (flag, value, message) => {
    expect(flecheck(['simulate', flag, value])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
