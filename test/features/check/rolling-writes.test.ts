// Clients that write during a rolling change.
import { expect, test } from 'vitest';
import { conclusionOf } from '../../../src/features/check/text/report-text.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { source } from '../../support/story.js';
import { answersOf, checked, planWith, reportFor, resultFor } from './checking.js';

const SHRINK = { servers: 3, nextServers: 1, rolling: true };
const safeIn = ({ orders }) =>
  orders.flatMap(({ order, verdict }) => (verdict === 'safe' ? order.join('') : []));

test('from 3 to 1, only the orders that keep the survivor for last are safe with a write', async () => {
  const report = await reportFor(await planWith({ ...SHRINK, writes: 1 }));
  expect(report.orders.map(({ order, verdict }) => `${order.join('')} ${verdict}`)).toEqual([
    '123 unsafe',
    '132 unsafe',
    '213 unsafe',
    '231 safe',
    '312 unsafe',
    '321 safe',
  ]);
});

test('the library has no write unless it is given one, and says so', async () => {
  const note = expect.stringContaining('No client wrote');
  const idle = await checked({ ...SHRINK, order: [2, 1, 3] });
  expect([safeIn(idle), idle.config.budgets.writes]).toEqual([['213'], 0]);
  expect(idle.notes).toContainEqual(note);
  expect(conclusionOf(idle)).toEqual(note);

  const busy = await checked({ ...SHRINK, order: [2, 3, 1], writes: 1 });
  expect(busy.notes).not.toContainEqual(note);
  expect(conclusionOf(busy)).toBe('PASS: no violation within these bounds.');
});

test.each([
  [[2, 3, 1], 'holds'],
  [[2, 1, 3], 'violated'],
])('the reductions change no answer for the order %j', async (order, verdict) => {
  const job = { ...SHRINK, order, writes: 1 };
  const [auto, generic] = [await checked(job), await checked({ ...job, reductions: 'generic' })];
  expect(resultFor(auto, 'established-has-history').verdict).toBe(verdict);
  expect(answersOf(auto)).toEqual(answersOf(generic));
});

test.each([
  ['the leader', 'next-servers 1', [2, 3], 1],
  ['a follower', 'next-servers 1', [1, 2], 3],
  ['an observer', 'observers 4; next-servers 2', [1, 2, 3], 4],
])('the operator waits until %s has logged a committed write', async (_, members, prompt, late) => {
  const acks = prompt.map((id) => `log ${id}`).concat(prompt.slice(0, 2).map((id) => `ack-write ${id}`));
  const story = `${members}; rolling; established 1; write; ${acks.join('; ')}`;
  await expect(runScenario(source(`${story}; restart 2`))).rejects.toThrow('log what is committed');
  expect((await runScenario(source(`${story}; log ${late}; restart 2`))).verdict).toBe('passed');
});

test('the operator does not wait for a write that is only proposed', async () => {
  const story = 'next-servers 1; rolling; established 1; write; log 2; restart 2';
  expect((await runScenario(source(story))).verdict).toBe('passed');
});
