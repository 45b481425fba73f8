import { expect, test } from 'vitest';
import { renderReport, resultOf } from '../../../src/features/check/text/report-text.js';
import { check, defineRules, replay } from '../../../src/index.js';
import { failuresOf, resultFor } from './checking.js';

const TWO = { servers: 2, workers: 1, rules: '3.4.14' };
const verdictsOfOrders = ({ orders }) =>
  Object.fromEntries(orders.map(({ order, verdict }) => [order, verdict]));
const restartsIn = ({ steps }) =>
  steps.filter(({ action }) => action === 'restart').map(({ server }) => server);

test('a safe upgrade ends with what it leaves out, and an order that restarts the leader last', async () => {
  const report = await check({ ...TWO, nextRules: '3.8', leader: 1 });
  expect([resultOf(report), report.safeOrder]).toEqual(['passed', [2, 1]]);
  expect(renderReport(report)).toMatch(
    /PASS: .* in any of the 2 orders\..*\n\nNot checked: the formats of snapshots.*ZOOKEEPER-3056.*1\. Restart server 2 on 3\.8\.6\.\n {2}2\. Restart server 1 on 3\.8\.6\.\n$/s,
  );
  const { trace } = resultFor(report, 'all-agree');
  expect(restartsIn(trace).sort()).toEqual([1, 2]);
  expect(await replay(trace)).toMatchObject({ failure: null, propertyChecked: true });
});

test('an ensemble that works only until its next election is unsafe', async () => {
  // It joins a leader of any release, but counts no LOOKING vote of 3.4, which it reads as version 0.
  const nextRules = defineRules('3.8', () => ({ acceptsLookingVote: ({ version }) => version > 0 }));
  const job = { rules: '3.4.14', nextRules, leader: 3, order: [1, 2, 3] };
  const report = await check(job);
  const { trace } = resultFor(report, 'recovers');
  expect([restartsIn(trace), trace.stopped]).toEqual([[1], [3]]);
  expect(report.orders).toMatchObject([{ verdict: 'unsafe', violation: { leader: 3, after: [1] } }]);
  expect(renderReport(report)).toMatch(/Do not follow this order\.\n$/);
});

// Once server 1 is upgraded, it hears nothing from a server that is not.
const ONE_GOES_LAST = defineRules('3.8', () => ({
  acceptsNotification: ({ version }, { id }) => id !== 1 || version > 0,
}));

test('a safe order is named beside an unsafe one, which fails the run', async () => {
  const report = await check({ ...TWO, nextRules: ONE_GOES_LAST });
  expect([verdictsOfOrders(report), resultOf(report)]).toEqual([
    { '1,2': 'unsafe', '2,1': 'safe' },
    'failed',
  ]);
  expect(renderReport(report)).toMatch(/Follow this order\..*\n {2}1\. Restart server 2 /);
});

test('firstSafe reports on the safe order alone', async () => {
  const report = await check({ ...TWO, nextRules: ONE_GOES_LAST, firstSafe: true });
  expect([verdictsOfOrders(report), resultOf(report)]).toEqual([{ '2,1': 'safe' }, 'passed']);
  expect([report.config.order, restartsIn(resultFor(report, 'all-agree').trace)]).toEqual([
    [2, 1],
    [2, 1],
  ]);
});

test('firstSafe names the limit that kept it from a safe order', async () => {
  const report = await check({ ...TWO, nextRules: ONE_GOES_LAST, leader: 2, firstSafe: true, maxStates: 40 });
  expect([report.stoppedBy, verdictsOfOrders(report)]).toEqual([
    'max-states',
    { '1,2': 'unsafe', '2,1': 'incomplete' },
  ]);
});

test('an order is unsafe if a server will not start on the next release in just some of its runs', async () => {
  const nextRules = defineRules('3.8', () => ({
    boot: (disk) => (disk.zxid === 0x1_0000_0003n ? null : disk),
  }));
  const report = await check({
    ...TWO,
    nextRules,
    leader: 2,
    order: [1, 2],
    writes: 1,
    skip: ['recovers'],
    stopAtViolation: true,
  });
  expect([verdictsOfOrders(report), failuresOf(report)]).toEqual([
    { '1,2': 'unsafe' },
    ['next-release-boots'],
  ]);
});

test('an order stalls if nothing that is checked keeps a server from serving again', async () => {
  const nextRules = defineRules('3.8', () => ({ answerEpoch: () => 'refused' }));
  const report = await check({ rules: '3.8', nextRules, leader: 3, order: [1, 2, 3], skip: ['recovers'] });
  expect([verdictsOfOrders(report), failuresOf(report)]).toEqual([{ '1,2,3': 'stalls' }, ['all-agree']]);
});

test('a known bug does not excuse an order that stalls from one of its starts', async () => {
  const job = { ensemble: { voters: [2], observers: [1] }, order: [1, 2], wipes: 1, ignoreKnown: true };
  const skip = ['recovers', 'next-release-boots'];
  const resultWith = async (rules) => {
    const report = await check({ ...job, skip, rules: '3.8', nextRules: defineRules('3.8', () => rules) });
    return [report.orders[0].verdict, resultOf(report), failuresOf(report)];
  };
  expect(await resultWith({})).toEqual(['unsafe', 'passed', []]);
  const boot = (disk) => (disk.currentEpoch === 2 ? null : disk);
  expect(await resultWith({ boot })).toEqual(['stalls', 'failed', []]);
});

test('a violation names the leader that a scenario ends behind', async () => {
  const from = { name: 'elected', text: 'disk all zxid=1.2\nstart 1 2 3\nsettle\n' };
  const { orders } = await check({ from, rules: '3.4.5', nextRules: '3.8', order: [1, 2, 3] });
  expect(orders).toMatchObject([{ violation: { leader: 3, after: [1] } }]);
});

test('a search that is stopped calls no order safe', async () => {
  const report = await check({ ...TWO, nextRules: '3.8', maxStates: 20 });
  expect([resultOf(report), report.safeOrder]).toEqual(['incomplete', null]);
  expect(new Set(Object.values(verdictsOfOrders(report)))).toEqual(new Set(['incomplete']));
  expect(report.properties.filter(({ verdict }) => verdict === 'holds')).toEqual([]);
});

test('it takes a release on which a rolling change of membership is refused', async () => {
  expect(
    resultOf(await check({ ...TWO, rules: '3.6.1', nextRules: '3.5.8', leader: 2, order: [1, 2] })),
  ).toBe('passed');
});
