// The random comparisons have at most three live servers and few faults. These have more.
import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';

const MIXED = ['1.2', '1.1', '1.2', '1.1'];

async function search(job) {
  const report = await check({ ...job, outcomes: true, workers: 1 });
  expect(report.complete).toBe(true);
  const { outcomes, possibleLeaders, establishedLeaders, properties, stats } = report;
  const verdicts = properties.map(({ verdict }) => verdict);
  const size = [stats.states, stats.transitions];
  return { size, answer: { outcomes, possibleLeaders, establishedLeaders, verdicts } };
}

test.each([
  ['dead-data', { servers: 4, zxids: MIXED, until: 'elected', crashes: 1, giveUps: 1 }],
  ['dead-data', { zxids: [0, 0, 0], until: 'elected', giveUps: 3 }],
  ['handshake-order', { servers: 4, zxids: MIXED }],
  ['handshake-order', { servers: 4, zxids: MIXED, crashes: 1, skip: ['recovers'] }],
  ['grouping', { servers: 4, until: 'elected', leaderLost: 2 }],
])('%s changes the search and not the answer for %j', async (reduction, job) => {
  const [reduced, plain] = [await search(job), await search({ ...job, without: [reduction] })];
  expect(reduced.answer).toEqual(plain.answer);
  expect(reduced.size).not.toEqual(plain.size);
});
