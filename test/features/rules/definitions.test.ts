import { expect, test } from 'vitest';
import { check, defineRules, diff, renderReport, replay, runScenario, simulate } from '../../../src/index.js';

const byId = defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader > b.leader }));
const JOB = { servers: 2, zxids: ['1.2', '1.1'], committed: '1.2', until: 'elected' };

test('the library takes the result of defineRules in place of a path', async () => {
  const report = await check({ ...JOB, rules: byId, workers: 2 });
  expect(renderReport(report)).toMatch(/defineRules\(3\.9\).*FAIL: elected-has-history is violated/s);
  const { trace } = report.properties.find(({ fails }) => fails);
  expect((await replay(trace, { rules: byId })).replays).toBe(true);
  expect((await replay(trace, { rules: '3.9' })).replays).toBe(false);
  expect((await diff('3.9', byId, JOB)).decisiveRules).toEqual(['totalOrderPredicate']);
  expect((await simulate({ ...JOB, rules: byId, runs: 5 })).stoppedBy).toBe('violation');
  const text =
    'servers 2\nuntil elected\ndisk 1 zxid=1.2\ndisk 2 zxid=1.1\nstart all\nsettle\nexpect 2 LEADING\n';
  expect((await runScenario({ name: 'story', text }, { rules: byId })).verdict).toBe('passed');
});

test.each([
  [{}, /expected a release, a path or the result of defineRules/],
  [3.9, /expected a release/],
  [defineRules('3.9', () => ({ termPredicat: () => true })), /did you mean termPredicate/],
  [defineRules('3.9', () => ({ termPredicate: () => 1 })), /termPredicate returned 1/],
])('bad rules are bad input (%#)', async (rules, message) => {
  await expect(check({ ...JOB, rules })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
