import { describe, expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { orderLines } from '../../../src/features/check/text/orders-text.js';
import { renderReport } from '../../../src/features/check/text/report-text.js';
import { answersOf, checked, failuresOf, planWith, reportFor, resultFor } from './checking.js';
import { naiveSearch } from './naive-search.js';

const of = (voters, observers = []) => ({ voters, observers });
const ordersWith = ({ orders }, verdict) =>
  orders.filter((result) => result.verdict === verdict).map(({ order }) => order.join(''));

describe('from 1 server straight to 3', () => {
  test('the two empty servers establish a leader of their own before the reconfig', async () => {
    const report = await checked({ servers: 1, nextServers: 3 });
    expect(failuresOf(report)).toEqual([
      'elected-has-history',
      'one-leader-per-epoch',
      'established-has-history',
      'no-split-brain',
    ]);
  });

  test('they cannot if each lists only the old server and itself', async () => {
    expect(failuresOf(await checked({ servers: 1, nextServers: 3, joiners: 'alone' }))).toEqual([]);
  });

  test('a rolling restart that leaves the old server for last loses all data', async () => {
    const report = await checked({ servers: 1, nextServers: 3, rolling: true });
    expect(ordersWith(report, 'unsafe')).toEqual(['231', '321']);
    expect(ordersWith(report, 'safe')).toEqual(['123', '132', '213', '312']);
    expect(resultFor(report, 'history-survives').verdict).toBe('violated');
    expect(renderReport(report)).toContain('4 safe    1,* 2,1,3 3,1,2');
  });
});

test.each([
  { servers: 1, nextServers: 2 },
  { servers: 2, nextServers: 3 },
  { servers: 1, nextServers: 2, rolling: true },
  { servers: 2, nextServers: 3, rolling: true, leader: 1 },
  { servers: 3, nextServers: 4 },
  { servers: 3, nextServers: 2 },
  { servers: 3, nextEnsemble: of([1, 2], [3]) },
  { ensemble: of([1, 2], [3]), nextServers: 3 },
  { servers: 3, nextServers: 5, rolling: true, order: [1, 2, 3, 4, 5], leader: 3 },
])('%j is safe, and completes', async (job) => {
  expect(failuresOf(await checked({ ...job, outcomes: false }))).toEqual([]);
});

test('an old server that cannot rejoin elects a second leader with the two new ones', async () => {
  const plan = await planWith({
    ...{ servers: 3, nextServers: 5, rolling: true, order: [1, 4, 5, 2, 3], leader: 3 },
    properties: ['no-split-brain'],
  });
  const report = await reportFor(plan);
  expect(report.orders).toEqual([
    {
      order: [1, 4, 5, 2, 3],
      verdict: 'unsafe',
      violation: { property: 'no-split-brain', leader: 3, after: [1, 4, 5] },
    },
  ]);
});

test('a reconfig that the leader must refuse fails the run', async () => {
  const report = await checked({ ensemble: of([1], [2]), nextServers: 2 });
  expect(resultFor(report, 'all-agree')).toMatchObject({ verdict: 'unreachable', fails: true });
});

test('a server that is down is no follower, so it cannot make the new quorum', async () => {
  const report = await checked({ servers: 4, nextEnsemble: of([1, 2, 4]), down: [1], leader: 3 });
  expect(failuresOf(report)).toEqual([]);
  const short = await checked({ servers: 3, nextEnsemble: of([1, 3]), down: [1], leader: 3 });
  expect(resultFor(short, 'all-agree').verdict).toBe('unreachable');
});

test('an order that a limit cut short is never called safe', async () => {
  const report = await check({ servers: 2, nextServers: 3, rolling: true, maxStates: 3000 });
  expect(report).toMatchObject({ complete: false, stoppedBy: 'max-states' });
  expect(ordersWith(report, 'incomplete').length).toBeGreaterThan(0);
  expect(resultFor(report, 'no-split-brain').verdict).toBe('incomplete');
});

test('orders that are safe only by the properties asked for are said to be so', async () => {
  const job = { servers: 1, nextServers: 3, rolling: true, order: [2, 3, 1] };
  const caveats = ({ notes }) => notes.filter((note) => note.includes('may still fail'));
  const narrow = await checked({ ...job, properties: ['epochs-never-decrease'] });
  expect(ordersWith(narrow, 'safe')).toEqual(['231']);
  expect(caveats(narrow)).toEqual([expect.stringContaining('history-survives')]);
  expect(caveats(await checked(job))).toEqual([]);
});

test('a change with no next quorum up is said not to complete', async () => {
  const { notes } = await checked({ servers: 1, nextServers: 3, down: [2, 3] });
  expect(notes.filter((note) => note.startsWith('No quorum'))).toEqual([
    'No quorum of the next ensemble is up, so the change cannot complete.',
  ]);
});

test('orders are written by the shortest beginning that settles them', () => {
  const orders = ['123', '132', '213', '231', '312', '321'].map((text) => ({
    order: [...text].map(Number),
    verdict: text[0] === '1' ? 'unsafe' : text === '321' ? 'incomplete' : 'safe',
  }));
  expect(orderLines(orders).slice(1)).toEqual([
    '  3 safe        2,* 3,1,2',
    '  2 unsafe      1,*',
    '  1 incomplete  3,2,1',
  ]);
});

describe('the reductions change no answer', () => {
  const SMALL = [
    { servers: 1, nextServers: 2 },
    { servers: 2, nextServers: 1 },
    { servers: 2, nextEnsemble: of([2], [1]) },
  ];
  const FAULTS = [{}, { giveUps: 1 }, { crashes: 1 }, { writes: 1 }];
  const withFaults = SMALL.flatMap((job) => FAULTS.map((faults) => ({ ...job, ...faults })));

  // With a fault, growing takes the plain search seconds.
  test.each([SMALL[0], ...withFaults.slice(FAULTS.length)])(
    'of the reconfig %j, by a search that shares no code',
    async (job) => {
      expect(answersOf(await checked(job))).toEqual(naiveSearch(await planWith(job)).answers);
    },
  );

  test.each([
    ...SMALL.map((job) => [job, 'none']),
    ...withFaults.map((job) => [job, 'generic']),
    [{ servers: 1, nextServers: 3 }, 'generic'],
    // Here a snapshot that comes late decides the next election.
    [{ servers: 3, nextServers: 2 }, 'generic'],
  ])('of the rolling change %j, against %s', async (job, reductions) => {
    const [auto, plain] = [
      await checked({ ...job, rolling: true }),
      await checked({ ...job, rolling: true, reductions }),
    ];
    expect(answersOf(auto)).toEqual(answersOf(plain));
    expect(ordersWith(auto, 'safe')).toEqual(ordersWith(plain, 'safe'));
  });
});

test.each([
  [{ rolling: true }, '--rolling needs --next-servers'],
  [{ leader: 1 }, '--leader needs --next-servers'],
  [{ nextServers: 3 }, 'nothing changes'],
  [{ nextServers: 12 }, '--next-servers takes one whole number from 1 to 11'],
  [{ nextServers: 4, nextEnsemble: of([1]) }, 'not both'],
  [{ nextServers: 4, order: [1, 2, 3, 4] }, '--order needs --rolling'],
  [{ nextServers: 4, rolling: true, order: [1, 2, 3, 3] }, 'each of the servers once (1, 2, 3, 4)'],
  [{ nextServers: 4, rolling: true, joiners: 'alone' }, '--joiners cannot go with --rolling'],
  [{ nextServers: 8, rolling: true }, 'give one with --order'],
  [{ nextServers: 4, leader: 4 }, 'one of the old voters'],
  [{ nextServers: 4, down: [1, 2] }, 'a quorum of the old ensemble up'],
  [{ nextServers: 4, zxids: [0, 0, 0] }, '--zxids cannot go with a change'],
  [{ nextServers: 4, until: 'elected' }, 'needs the handshake'],
  [{ nextServers: 4, network: 'fifo' }, '--network any'],
  [{ nextServers: 4, network: 'tcp' }, '--network any'],
  [{ nextServers: 4, rules: '3.4' }, 'has no reconfig'],
  [{ nextServers: 4, rules: '3.5.8', rolling: true }, 'not modelled on 3.5.8'],
  [{ nextServers: 4, properties: ['recovers'] }, 'not checked during a change'],
  [{ properties: ['no-split-brain'] }, 'needs --next-servers'],
  [{ nextEnsemble: { ...of([1, 2]), oracle: true } }, 'oracle'],
])('refuses %j', (job, message) => expect(check(job)).rejects.toThrow(message));

test('a note names the properties that a safe order was not checked for, and only those', async () => {
  const notesOf = async (skip) =>
    (await checked({ servers: 1, nextServers: 2, rolling: true, skip })).notes.filter((note) =>
      note.includes('not checked:'),
    );
  expect(await notesOf([])).toEqual([]);
  expect(await notesOf(['no-split-brain'])).toEqual([expect.stringMatching(/: no-split-brain\.$/)]);
});
