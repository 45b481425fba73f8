import { expect, test } from 'vitest';
import { ProgressLines } from '../../../src/cli/progress.js';
import { changeStarts } from '../../../src/ensemble/job/change-starts.js';
import { check } from '../../../src/features/check/check.js';
import { conclusionOf, renderReport, resultOf } from '../../../src/features/check/text/report-text.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';

const rolling = (servers, nextServers, more) => ({
  servers,
  nextServers,
  rolling: true,
  workers: 1,
  ...more,
});

test.each([
  [rolling(3, 5, { order: 'statefulset' }), [4, 5, 3, 2, 1]],
  [rolling(5, 3, { order: 'statefulset' }), [5, 4, 3, 2, 1]],
  [rolling(3, 5, { order: 'statefulset', down: [2] }), [4, 5, 3, 1]],
  [rolling(3, 5, { order: 'scale' }), [4, 5]],
  [rolling(5, 3, { order: 'scale' }), [5, 4]],
])('%j restarts in the order %j', (job, order) => {
  expect(changeStarts(job)[0].conditions.change.order).toEqual(order);
});

test('scaling from 3 to 1 fails, where a chart upgrade passes', async () => {
  const scaled = await check(rolling(3, 1, { order: 'scale' }));
  expect(scaled.orders).toEqual([{ order: [3, 2], verdict: 'stalls' }]);
  expect(conclusionOf(scaled)).toMatch(/^FAIL.*stays on server 1.*too few are left for a quorum/);
  expect(resultOf(await check(rolling(3, 1, { order: 'statefulset' })))).toBe('passed');
});

test('a scaling that passes says what is left undone, and its trace plays as a scenario', async () => {
  const report = await check(rolling(3, 2, { order: 'scale' }));
  expect(conclusionOf(report)).toMatch(/^PASS.*stays on servers 1 and 2, and still counts server 3\.$/);
  const { trace } = report.properties.find(({ name }) => name === 'all-agree');
  const text = traceToScenario(trace);
  expect(text).toMatch(/^order 3\n(.*\n)*restart 3/m);
  expect((await runScenario({ name: 'scale', text })).verdict).toBe('passed');
});

test('the first safe order is reported as if it alone had been checked, though an unsafe one came before', async () => {
  // The voter and the observer swap roles. If the observer goes first, it leads beside the old voter.
  const ensemble = { voters: [2], observers: [1] };
  const job = { ensemble, nextEnsemble: { voters: [1], observers: [2] }, rolling: true, workers: 1 };
  expect(resultOf(await check({ ...job, order: [1, 2] }))).toBe('failed');
  const [first, alone] = [await check({ ...job, firstSafe: true }), await check({ ...job, order: [2, 1] })];
  expect(first.stats.states).toBeGreaterThan(alone.stats.states);
  expect(first).toEqual({ ...alone, safeOrder: [2, 1], stats: first.stats });
  expect(resultOf(first)).toBe('passed');
  expect(renderReport(first)).toMatch(
    /1\. Give server 2 .*\n {2}2\. Give server 1 the next file, and restart it\.\n$/,
  );
});

test('with no safe order, --first-safe fails and gives no steps', async () => {
  const report = await check(rolling(1, 3, { firstSafe: true, down: [2, 3] }));
  expect([report.safeOrder, resultOf(report)]).toEqual([null, 'failed']);
  expect(renderReport(report)).not.toContain('After each step');
});

test('a survey names a safe order before it has judged the others', async () => {
  const interrupt = new AbortController();
  let stderr = '';
  const lines = new ProgressLines({ write: (text) => (stderr += text) });
  const onProgress = (progress) => {
    if (!progress.safeOrder) return;
    for (const seconds of [6, 7]) lines.show({ ...progress, verdicts: [], seconds });
    interrupt.abort();
  };
  const { orders } = await check(rolling(4, 1), { signal: interrupt.signal, onProgress });
  expect(stderr).toMatch(/^safe order: 2,3,4,1; .*\n$/);
  expect(orders.filter(({ verdict }) => verdict !== 'incomplete')).toEqual([
    { order: [2, 3, 4, 1], verdict: 'safe' },
  ]);
});

test.each([
  [rolling(3, 1, { order: 'helm' }), /--order takes one of statefulset, scale/],
  [rolling(3, 1, { order: [3, 2] }), /--order takes each of the servers once/],
  [rolling(3, 2, { order: 'scale', down: [3] }), /nothing happens/],
  [rolling(3, 1, { firstSafe: true, stopAtViolation: true }), /not both/],
])('refuses %j', async (job, message) => {
  await expect(check(job)).rejects.toThrow(message);
});
