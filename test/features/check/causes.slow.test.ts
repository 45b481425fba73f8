import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { resultOf } from '../../../src/features/check/text/report-text.js';
import { diff } from '../../../src/features/diff/diff.js';
import { renderDiff, resultOfDiff } from '../../../src/features/diff/text/diff-text.js';
import { renderHtml } from '../../../src/features/show/document-page.js';
import { simulate } from '../../../src/features/simulate/simulate.js';
import { flecheck, scratch } from '../../support/cli.js';
import { source } from '../../support/story.js';
import { BY_ID, rulesFile } from '../diff/rules-files.js';
import { causesOf } from './causes.js';

const LOSS = 'established-has-history';
const TRUNC_LOSS = 'acked-write-truncated: trunc-loss';
const ONE_ACK = 'commitQuorum: (acks) => acks.length >= 1';

const IGNORES_DATA = `${BY_ID}, checkEpochAck: () => 'counted'`;

/** Server 1 is reconnecting when the search begins, and 2 is down, so one more crash makes a failover. */
const RECONNECTING =
  'disk all zxid=1.1; established 3; write; log 1; ack-write 1; give-up 1; deliver all; crash 2';
const FAILOVER = { from: source(RECONNECTING), crashes: 1, giveUps: 0, properties: [LOSS], workers: 1 };

const STALE = { zxids: ['1.1', '0', '0'], epochs: [1, 2, 2], committed: '1.1', properties: [LOSS] };

// biome-ignore format: a table
const CASES = [
  ['two faults of one release', { rules: '3.8.4', zxids: ['1.1', '1.2', '1.2'], crashes: 1, properties: [LOSS] }, 'generic',
    { [LOSS]: ['ack-before-history: ZOOKEEPER-4646', 'epoch-before-history: ZOOKEEPER-4643'] }],
  ['a lost disk', { zxids: ['1.2', '1.1', '1.2'], down: [3], wipes: 1, properties: [LOSS] }, 'none',
    { [LOSS]: ['disk-wiped: ZOOKEEPER-261'] }],
  ['the TRUNC loss', FAILOVER, 'generic', { [LOSS]: [TRUNC_LOSS] }],
  ['a loss that has to pass a TRUNC', { ...STALE, down: [2] }, 'none', { [LOSS]: ['trunc-target-absent: new'] }],
  ['a loss that need not', STALE, 'generic', { [LOSS]: ['no-known-hazard: new'] }],
  ['the known cycle, from every start state', { acceptedEpochs: [1, 1, 3], properties: ['recovers'] }, 'generic',
    { recovers: ['epoch-refused-for-ever: ZOOKEEPER-4040'] }],
];

test.each(CASES)('reductions change no cause of %s', async (_name, job, reductions, causes) => {
  for (const level of ['auto', reductions]) {
    const report = await check({ ...job, reductions: level, ignoreKnown: true, workers: 1 });
    expect([causesOf(report), report.complete]).toEqual([causes, true]);
  }
});

test('the cover of tcp finds the cause that any does', async () => {
  const [, job, , causes] = CASES[1];
  const report = await check({ ...job, network: 'tcp', ignoreKnown: true });
  expect([causesOf(report), resultOf(report)]).toEqual([causes, 'passed']);
});

test('a fault on top of the TRUNC loss is a second cause, which appears in a diff and fails it', async () => {
  const result = await diff('3.9', rulesFile(IGNORES_DATA), { ...FAILOVER, ignoreKnown: true });
  expect([causesOf(result.left), resultOf(result.left)]).toEqual([{ [LOSS]: [TRUNC_LOSS] }, 'passed']);
  expect(causesOf(result.right)).toEqual({ [LOSS]: [TRUNC_LOSS, 'no-known-hazard: new'] });
  expect(result.verdicts).toEqual([]);
  expect(result.causes).toMatchObject([{ property: LOSS, name: 'no-known-hazard', change: 'appears' }]);
  expect(resultOfDiff(result)).toBe('failed');
  expect(renderDiff(result)).toContain(`A cause of ${LOSS} appears: no-known-hazard (not catalogued).`);
  expect(renderHtml(result)).toContain(`right/${LOSS}/acked-write-truncated`);
});

test('the causes that a fix removes go, and fail nothing under ignoreKnown', async () => {
  const result = await diff('3.8.4', '3.9.5', { ...CASES[0][1], giveUps: 0, ignoreKnown: true, workers: 1 });
  expect(result.causes.map(({ change, bugs }) => `${bugs} ${change}`).sort()).toEqual([
    'ZOOKEEPER-4643 goes',
    'ZOOKEEPER-4646 goes',
  ]);
  expect([result.same, resultOfDiff(result)]).toEqual([false, 'passed']);
});

test('the known cycle hides no later failure to recover', async () => {
  // Only a restart takes a server that has been synced back to round 1.
  const rules = rulesFile(
    'acceptsNotification: (vote, self, ...rest) => !(self.id === 1 && self.round === 1 && self.disk.currentEpoch > 1) && base.acceptsNotification(vote, self, ...rest)',
  );
  const job = {
    zxids: ['1.1', '1.1', '1.1'],
    acceptedEpochs: [1, 1, 3],
    crashes: 1,
    properties: ['recovers'],
  };
  const report = await check({ ...job, rules, ignoreKnown: true });
  expect(causesOf(report)).toEqual({
    recovers: ['epoch-refused-for-ever: ZOOKEEPER-4040', 'no-known-hazard: new'],
  });
  expect(resultOf(report)).toBe('failed');
});

test('a simulation goes on past a known cause, and stops at another', async () => {
  const job = { ...CASES[1][1], runs: 60, ignoreKnown: true };
  const known = await simulate({ ...job, servers: 3 });
  expect([causesOf(known), known.stoppedBy, known.properties[0].fails]).toEqual([CASES[1][3], null, false]);
  expect(known.properties[0].runs).toBeGreaterThan(1);
  const unknown = await simulate({
    servers: 3,
    rules: rulesFile(ONE_ACK),
    properties: [LOSS],
    ignoreKnown: true,
  });
  expect(causesOf(unknown)[LOSS]).toContain('no-known-hazard: new');
  expect([unknown.stoppedBy, unknown.properties[0].fails]).toEqual(['violation', true]);
});

test('--out writes a trace of each cause, and each replays', () => {
  const out = scratch();
  const flags = `--rules 3.8.4 --zxids 1.1,1.2,1.2 --crashes 1 --property ${LOSS} --ignore-known`;
  expect(flecheck(['check', ...flags.split(' '), '--out', out]).status).toBe(0);
  const files = ['ack', 'epoch'].map((what) => `${LOSS}.${what}-before-history.trace.json`);
  expect(readdirSync(out).sort()).toEqual([...files, `${LOSS}.trace.json`, 'report.json']);
  const [ack, epoch] = files.map((file) => readFileSync(join(out, file), 'utf8'));
  expect(ack).not.toBe(epoch);
  for (const file of files) expect(flecheck(['replay', join(out, file)]).stdout).toContain(LOSS);
});

test('a sweep passes a job whose causes are known, if it is told to', () => {
  const matrix = { zxids: '1.2,1.1,1.2', down: 3, wipes: 1 };
  const cwd = scratch({
    'plan.json': JSON.stringify({ format: 'flecheck-plan', version: 1, matrices: [matrix] }),
  });
  const [plain, ignoring] = [[], ['--ignore-known']].map((flag) =>
    flecheck(['sweep', 'plan.json', ...flag], { cwd }),
  );
  expect([plain.status, ignoring.status]).toEqual([1, 0]);
  expect(ignoring.stdout).toContain('known bugs only');
});
