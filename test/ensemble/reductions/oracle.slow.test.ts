import { expect, test } from 'vitest';
import { answersOf, planWith, reportFor } from '../../features/check/checking.js';
import { naiveSearch } from '../../features/check/naive-search.js';

const TWO = { servers: 2, zxids: ['1.1', '1.2'] };
const WITH_OBSERVER = { ensemble: { voters: [1, 2], observers: [3] }, zxids: ['1.1', '1.1'] };
const from = (lines) => ({ from: { name: 'story', text: `servers 2;${lines}`.replaceAll(';', '\n') } });
const LED = from('disk all zxid=1.1;established 2');

async function finished(job) {
  const report = await reportFor(await planWith(job));
  expect(report.stoppedBy).toBeNull();
  return report;
}

const causesOf = ({ properties }) =>
  properties.map(({ name, causes = [], causesComplete }) => [
    name,
    causes.map((it) => it.name).sort(),
    causesComplete,
  ]);

// biome-ignore format: a table
test.each([
  { ...TWO, oracle: 'never', giveUps: 1 },
  { ...TWO, oracle: 'fixed:1' },
  { ...TWO, oracle: 'exclusive', crashes: 1 },
  { ...TWO, oracle: 'exclusive', network: 'fifo' },
  { ...TWO, oracle: 'any' },
  { ...TWO, oracle: 'any', until: 'elected', giveUps: 1 },
  { ...LED, oracle: 'latest', crashes: 1, writes: 1 },
  { ...LED, oracle: 'exclusive', crashes: 2 },
  { ...LED, oracle: 'exclusive', crashes: 1, schedules: 'all' },
  { ...WITH_OBSERVER, oracle: 'exclusive', leaderLost: 2 },
])('the reductions and --reductions none agree on %j', async (job) => {
  const [reduced, plain] = [await finished(job), await finished({ ...job, reductions: 'none' })];
  expect(answersOf(reduced)).toEqual(answersOf(plain));
  expect(causesOf(reduced)).toEqual(causesOf(plain));
});

// biome-ignore format: a table
test.each([
  { ...TWO, oracle: 'exclusive' },
  { ...TWO, oracle: 'latest', leaderLost: 2 },
  { ...LED, oracle: 'fixed:2', giveUps: 1, writes: 1 },
  { ...LED, oracle: 'one-at-a-time', giveUps: 1 },
  { ...LED, oracle: 'exclusive', crashes: 1, network: 'fifo' },
  { ...LED, oracle: 'exclusive', crashes: 1, serverRules: ['3.7', '3.9'] },
])('check and a naive search agree on %j', async (job) => {
  const { answers } = naiveSearch({ ...(await planWith(job)), onlySchedule: 'id' });
  expect(answersOf(await finished(job))).toEqual(answers);
});

test.each([
  ['exclusive', ['tallies', 'handshake-order', 'grouping', 'shared-recovery', 'calm-skip']],
  ['fixed:1', ['tallies', 'handshake-order', 'grouping', 'shared-recovery']],
])('under %s, %j switch themselves off', async (oracle, off) => {
  const usedBy = async (job) => (await finished({ servers: 2, ...job })).reductions.used;
  const [without, granting] = [await usedBy({}), await usedBy({ oracle })];
  expect(without).toEqual(expect.arrayContaining(off.filter((name) => name !== 'grouping')));
  expect(granting.filter((name) => off.includes(name))).toEqual([]);
  expect(await usedBy({ oracle, until: 'elected' })).not.toContain('grouping');
});
