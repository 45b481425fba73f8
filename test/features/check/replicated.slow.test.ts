import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBug, jobOf } from '../../../spec/bugs/bugs.js';
import { check } from '../../../src/features/check/check.js';
import { resultOf } from '../../../src/features/check/text/report-text.js';
import { defineRules } from '../../../src/index.js';
import { ROOT } from '../../support/cli.js';
import { source } from '../../support/story.js';
import { rulesFile } from '../diff/rules-files.js';
import { causesOf } from './causes.js';

const [LOSS, DIFFER, NEEDLESS] = ['established-has-history', 'replicas-agree', 'no-needless-election'];
const search = (job) => check({ until: 'replicated', ignoreKnown: true, workers: 1, ...job });
const from = (commands) => source(`until replicated; ${commands}`);

const JOINING = {
  from: from('disk 1 zxid=1.1; disk 2 3 zxid=1.2; established 3 followers=2'),
  writes: 1,
  giveUps: 1,
};
const TRUNCS = {
  [DIFFER]: ['trunc-target-absent: trunc-target-absent'],
  [NEEDLESS]: ['trunc-past-log: trunc-past-log'],
};
const AHEAD = { zxids: ['1.1', '1.1', '1.2'], crashes: 1, properties: [LOSS] };

// biome-ignore format: a table
test.each([
  ['3.9.5', JOINING, TRUNCS],
  ['3.6.2', AHEAD, { [LOSS]: ['ack-before-history: ZOOKEEPER-3911'] }],
  ['3.8.4', AHEAD, { [LOSS]: ['ack-before-history: ZOOKEEPER-4646'] }],
])('the causes of %s are catalogued', async (rules, job, causes) => {
  const report = await search({ ...job, rules });
  expect([causesOf(report), resultOf(report)]).toEqual([causes, 'passed']);
});

test('so are those of 3.8.6, where one bug paves the way for another', async () => {
  const report = await search({ ...JOINING, rules: '3.8.6' });
  expect(resultOf(report)).toBe('passed');
  expect(causesOf(report)[LOSS]).toContain(
    'acked-write-truncated+bare-commit+memory-behind-log: ZOOKEEPER-4394, trunc-loss, cut-before-uptodate',
  );
});

test("a patch that keeps an interrupted SNAP is not put down to the release's own interrupted TRUNC", async () => {
  const rules = rulesFile(
    'shutdownSteps: (leaving) => (leaving.interrupted ? [] : base.shutdownSteps(leaving))',
  );
  const report = await search({ ...jobOf(findBug(3642), 'before'), rules });
  expect(report.properties[0].causes).toMatchObject([{ known: false, looksLike: ['ZOOKEEPER-3642'] }]);
});

test('the fix that is proposed for ZOOKEEPER-5094 clears it', async () => {
  const rules = defineRules('3.9.5', (base) => ({
    shutdownSteps: (leaving) => (leaving.interrupted === 'trunc' ? ['rebuild'] : base.shutdownSteps(leaving)),
    properties: [findBug(5094).property],
  }));
  const { properties } = await search({ ...jobOf(findBug(5094), 'before'), rules });
  expect(properties).toMatchObject([{ name: 'applied-is-stored', verdict: 'holds' }]);
});

test('the fix of the TRUNC loss also ends the other faults of a TRUNC within an epoch', async () => {
  const rules = join(ROOT, 'reports/findings/trunc-loss-fix.ts');
  const reconnecting =
    'disk all zxid=1.1; established 3; write; read-packet 1; log 1; give-up 1; deliver all; crash 2';
  const failover = { from: from(reconnecting), crashes: 1, giveUps: 0, properties: [LOSS] };
  expect(causesOf(await search(failover))).toEqual({ [LOSS]: ['acked-write-truncated: trunc-loss'] });
  for (const job of [failover, JOINING]) {
    const report = await search({ ...job, rules });
    expect([causesOf(report), report.complete]).toEqual([{}, true]);
  }
});

test.each([
  ['promotes an observer', 'voters 2 3; observers 1; next-servers 3'],
  ['demotes a voter', 'next-voters 2 3; next-observers 1'],
  ['removes the leader', 'next-servers 2'],
])('a reconfig that %s takes effect, and is safe with a crash', async (_name, change) => {
  const report = await search({ from: from(`${change}; disk all zxid=1.1; established 3`), crashes: 1 });
  expect([causesOf(report), report.complete]).toEqual([{}, true]);
  expect(report.properties).toContainEqual(
    expect.objectContaining({ name: 'all-agree', verdict: 'possible' }),
  );
});
