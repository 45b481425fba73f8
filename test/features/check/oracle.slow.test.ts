import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { traceSchema } from '../../../src/documents/trace-schema.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import {
  check,
  diff,
  readZooCfg,
  renderReport,
  renderTraceText,
  replay,
  runScenario,
  simulate,
} from '../../../src/index.js';
import { ROOT } from '../../support/cli.js';
import { source } from '../../support/story.js';
import { checked, failuresOf, resultFor, verdictsOf } from './checking.js';

const TWO = { servers: 2, zxids: ['1.1', '1.1'] };
const LED = { from: source('servers 2; disk all zxid=1.1; established 2') };
const causesOf = (report, property) => resultFor(report, property).causes.map(({ name }) => name);

describe('the failover', () => {
  test.each([' Exclusive', 'FIXED:1', 'any'])('works under %s', async (oracle) => {
    const report = await checked({ servers: 2, oracle, leaderLost: 2 });
    expect(failuresOf(report)).toEqual([]);
    expect(verdictsOf(report)).toMatchObject({ recovers: 'holds', 'serves-alone': 'possible' });
  });

  test.each([
    { oracle: 'never' },
    { oracle: 'never', network: 'tcp' },
    { oracle: 'never', until: 'replicated', properties: ['recovers'] },
    { oracle: 'fixed:2' },
    { oracle: 'latest', zxids: ['1.1', '1.2'] },
  ])('is no service with %j', async (job) => {
    const report = await checked({ ...TWO, leaderLost: 2, ...job });
    expect(causesOf(report, 'recovers')).toEqual(['no-grant']);
    expect(renderReport(report)).toContain('No service: 1 is the only voter left');
  });

  test('fails for a zoo.cfg with oraclePath, whose report points to the flag', async () => {
    const { ensemble } = await readZooCfg(join(ROOT, 'test/fixtures/configs/oracle-two-servers.cfg'));
    const report = await checked({ ensemble, leaderLost: 2, until: 'elected' });
    expect(failuresOf(report)).toEqual(['all-agree']);
    expect(report.notes.join()).toContain('--oracle exclusive');
  });

  test('has no quorum under a release that ignores oraclePath, and says so', async () => {
    const report = await checked({ ...TWO, oracle: 'exclusive', leaderLost: 2, rules: '3.7' });
    expect(report.noQuorum).toBeDefined();
    expect(report.notes.join()).toContain('Under 3.7.2 a server ignores oraclePath');
  });
});

test.each([
  [{ ...LED, oracle: 'exclusive', crashes: 2, writes: 1 }, 'no-lost-write', 'no-known-hazard'],
  [{ ...TWO, oracle: 'any' }, 'no-split-brain', 'no-known-hazard'],
  [{ ...TWO, oracle: 'exclusive' }, 'recovers', 'oracle-not-asked'],
  [{ ...TWO, oracle: 'exclusive', leaderLost: 2, writes: 1 }, 'write-commits', 'no-known-hazard'],
])('%j violates %s, in a trace that is stored, shown and played again', async (job, property, cause) => {
  const report = await checked({ ...job, properties: [property] });
  expect(causesOf(report, property)[0]).toBe(cause);
  const trace = traceSchema.parse(JSON.parse(JSON.stringify(resultFor(report, property).trace)));
  expect(renderTraceText(trace)).toMatch(/Oracle +\w+: it grants[\s\S]*The oracle grants \d\n +.*\*granted/);
  expect(renderTraceText(trace)).not.toContain('{}');
  expect((await runScenario({ name: 'trace', text: traceToScenario(trace) })).verdict).toBe('passed');
});

test.each([
  [{ crashes: 1 }, 'it stopped leading with needOracle false'],
  [{ serverRules: ['3.7', '3.9'] }, 'its release ignores oraclePath'],
])('with %j, the report says why a server never joins a granted leader', async (job, why) => {
  const fixed = { servers: 2, zxids: ['1.2', '1.1'], oracle: 'fixed:2', properties: ['recovers'] };
  const { trace } = resultFor(await checked({ ...fixed, ...job }), 'recovers');
  expect(trace.diagnosis).toContain(`1 follows no lone LEADING vote, because ${why}`);
});

test('a stored trace in which a server follows its own old vote is told why it no longer replays', async () => {
  const { trace } = await runScenario(
    source(`servers 1; start 1; deliver 1 -> 1; finalize 1; deliver 1 -> 1 LOOKING
      give-up 1; deliver 1 -> 1 LEADING`),
  );
  const { failure } = await replay({ ...trace, config: { ...trace.config, oracle: true } });
  expect(failure.reason).toContain("a give-up loses a server's messages to itself");
});

test('with one crash, exclusive fails only in the catalogued way', async () => {
  const report = await checked({ ...TWO, oracle: 'exclusive', crashes: 1, ignoreKnown: true });
  expect(failuresOf(report)).toEqual([]);
  expect(causesOf(report, 'recovers')).toContain('oracle-not-asked');
});

test.each([
  { ...TWO, giveUps: 1 },
  { ...TWO, giveUps: 1, network: 'tcp', skip: ['recovers'] },
  { from: source('established 3'), giveUps: 2 },
])('following a lone LEADING vote breaks nothing with %j', async (job) => {
  const report = await checked({ ...job, oracle: 'never', ignoreKnown: true });
  expect(failuresOf(report)).toEqual([]);
  expect(report.unreached.map(({ branch }) => branch)).not.toContain('decide-oracle');
});

test('simulate finds the lost write, and diff that 3.7 does not fail over', async () => {
  const job = { servers: 2, oracle: 'exclusive' };
  const simulation = await simulate({ ...job, properties: ['no-lost-write'], runs: 2000 });
  expect(simulation.properties[0].verdict).toBe('violated');
  const { same, decisiveRules } = await diff('3.7.2', '3.8.4', { ...job, down: [2], giveUps: 0 });
  expect([same, decisiveRules]).toEqual([false, ['consultsOracle']]);
});

// Only 3.8 has the step add-follower, and its guard waits for a follower. The observer is none.
test.each([
  [{ voters: [1, 2], observers: [] }, false],
  [{ voters: [1], observers: [2] }, null],
])('diff takes a step for a difference only where its guard passes, with %j', async (members, same) => {
  const job = { ensemble: members, oracle: 'never', until: 'elected', giveUps: 0, exactBounds: true };
  expect((await diff('3.7.2', '3.8.4', { ...job, workers: 1 })).same).toBe(same);
});

test.each([
  [{ oracle: 'sometimes' }, '--oracle takes one of never, fixed:ID'],
  [{ properties: ['no-split-brain'] }, 'an --oracle that can grant'],
  [{ oracle: 'fixed:' }, '--oracle takes one of'],
  [{ oracle: 'fixed:3' }, 'names 3, which is not one of the voters'],
  [{ oracle: 'any', until: 'replicated' }, 'not modelled at the depth replicated'],
  [{ oracle: 'any', network: 'tcp' }, 'not modelled on the tcp network'],
  [{ oracle: 'any', nextRules: '3.8' }, 'not modelled in an upgrade'],
  [{ oracle: 'never', nextServers: 3 }, 'cannot be checked with an oracle'],
])('%j is refused', async (job, message) => {
  await expect(check({ servers: 2, ...job })).rejects.toThrow(message);
});
