import { describe, expect, it } from 'vitest';
import { weakOrders } from '../../../src/ensemble/job/weak-orders.js';
import { answersOf, checked, ELECTION, resultFor } from '../../features/check/checking.js';

const noneDown = ({ outcomes }) => outcomes.filter((outcome) => !outcome.includes('DOWN'));

describe('the outcomes of an election', () => {
  it.each([
    ['3 servers', 38, ELECTION],
    ['one crash', 99, { ...ELECTION, crashes: 1 }],
    ['one give-up', 208, { ...ELECTION, giveUps: 1 }],
    ['4 servers', 142, { ...ELECTION, servers: 4, zxids: [0, 0, 0, 0] }],
  ])('with %s there are %i, under auto and generic alike', async (_, count, job) => {
    const auto = await checked(job);
    expect([auto.outcomes.length, auto.stats.outcomes, auto.reductions.fallbacks]).toEqual([
      count,
      count,
      [],
    ]);
    expect(answersOf(await checked({ ...job, reductions: 'generic' }))).toEqual(answersOf(auto));
  });

  it.each([{ reductions: 'none' }, { network: 'fifo' }])('are the same 38 with %j', async (flags) => {
    const report = await checked({ ...ELECTION, ...flags });
    expect(report.reductions.used).toEqual([]);
    expect(answersOf(report)).toEqual(answersOf(await checked(ELECTION)));
    expect(resultFor(report, 'two-leading').trace.steps.length).toBeLessThanOrEqual(14);
  });

  it('over every order of zxids there are 121, and anyone can win', async () => {
    const report = await checked({ until: 'elected' });
    expect([report.outcomes.length, report.possibleLeaders, report.stats.startStates]).toEqual([
      121,
      [1, 2, 3],
      13,
    ]);
  });

  it('57 of those with one crash have no server down', async () => {
    expect(noneDown(await checked({ ...ELECTION, crashes: 1 }))).toHaveLength(57);
  });

  it('448 of those with one crash and one give-up have no server down', async () => {
    expect(noneDown(await checked({ ...ELECTION, crashes: 1, giveUps: 1 }))).toHaveLength(448);
  });

  it('of three equals, the lowest id never wins, and two can lead within 14 steps', async () => {
    const report = await checked(ELECTION);
    const { steps } = resultFor(report, 'two-leading').trace;
    expect(report.possibleLeaders).toEqual([2, 3]);
    expect(steps.length).toBeLessThanOrEqual(14);
    expect(steps.at(-1).servers.filter(({ state }) => state === 'LEADING')).toHaveLength(2);
  });
});

it('the orders of zxids are as many as the ordered Bell numbers, and all differ', () => {
  const counts = [1, 2, 3, 4, 5]
    .map((size) => [...weakOrders(size)].map(String))
    .map((all) => [all.length, new Set(all).size]);
  expect(counts).toEqual([1, 3, 13, 75, 541].map((count) => [count, count]));
});
