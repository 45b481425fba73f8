import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { conclusionOf, renderReport, resultOf } from '../../../src/features/check/text/report-text.js';
import { rulesFile } from '../diff/rules-files.js';
import { causesOf } from './causes.js';

const FIRST_SYNC = { zxids: ['1.1', '1.2', '1.2'], down: [2], crashes: 1 };
const WIPE = { zxids: ['1.2', '1.1', '1.2'], down: [3], wipes: 1 };
const LATECOMER = { zxids: ['1.1', '1.1', '1.1'], acceptedEpochs: [1, 1, 3], properties: ['recovers'] };

test('a known cause is named, and fails a run unless it is ignored', async () => {
  const [plain, ignoring] = [await check(WIPE), await check({ ...WIPE, ignoreKnown: true })];
  expect(causesOf(plain)).toEqual({
    'elected-has-history': ['disk-wiped: ZOOKEEPER-261'],
    'established-has-history': ['disk-wiped: ZOOKEEPER-261'],
  });
  expect([plain, ignoring].map(resultOf)).toEqual(['failed', 'passed']);
  expect(renderReport(plain)).toContain('Cause: ZOOKEEPER-261 (known)');
  expect(conclusionOf(ignoring)).toMatch(/^KNOWN BUGS ONLY: .* ZOOKEEPER-261\.$/);
});

test('a search that is stopped after a known violation has no answer', async () => {
  const { stats } = await check(WIPE);
  const report = await check({ ...WIPE, ignoreKnown: true, maxStates: stats.states - 10 });
  expect(causesOf(report)['elected-has-history']).toEqual(['disk-wiped: ZOOKEEPER-261']);
  expect([report.stoppedBy, resultOf(report)]).toEqual(['max-states', 'incomplete']);
});

test('only an uncatalogued cause ends a search that ignores the known ones', async () => {
  const report = await check({ ...WIPE, ignoreKnown: true, stopAtViolation: true });
  expect([report.stoppedBy, resultOf(report)]).toEqual([null, 'passed']);
});

test('a patch that brings back a bug is said to look like it, and fails', async () => {
  const rules = rulesFile(
    "syncPlan: (...given) => ({ ...base.syncPlan(...given), 'store-epoch': [], 'store-history': ['store-epoch'], 'ack-new-leader': ['store-history'] })",
  );
  const job = { ...FIRST_SYNC, properties: ['established-has-history'], giveUps: 1, ignoreKnown: true };
  const report = await check({ ...job, rules });
  expect(report.properties[0].causes).toMatchObject([
    { name: 'epoch-before-history', known: false, bugs: [], looksLike: ['ZOOKEEPER-4643'] },
  ]);
  expect(resultOf(report)).toBe('failed');
});

test('the known cycle passes where it is the only failure to recover', async () => {
  const report = await check({ ...LATECOMER, ignoreKnown: true });
  expect(causesOf(report)).toEqual({ recovers: ['epoch-refused-for-ever: ZOOKEEPER-4040'] });
  expect(resultOf(report)).toBe('passed');
});

test('on tcp the first failure to recover ends the calm runs, so a known one gives no answer', async () => {
  const from =
    'network tcp\ndisk 2 3 zxid=1.1\ndisk 1 zxid=1.1 accepted-epoch=3\nestablished 3 epoch=2 followers=2\nstart 1';
  const report = await check({
    properties: ['recovers'],
    from: { name: 'a latecomer', text: from },
    ignoreKnown: true,
  });
  expect(causesOf(report)).toEqual({ recovers: ['epoch-refused-for-ever: ZOOKEEPER-4040'] });
  expect(conclusionOf(report)).toBe('NO ANSWER: a known violation may have other causes.');
});
