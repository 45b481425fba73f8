import { expect, test } from 'vitest';
import { check, defineRules, runScenario } from '../../../src/index.js';

const EQUAL = { zxids: ['1.1', '1.1', '1.1'] };
const verdictOf = (report, name) => report.properties.find((property) => property.name === name).verdict;

test('a list of one release is that release', async () => {
  const { config } = await check({ ...EQUAL, until: 'elected', serverRules: ['3.8', '3.8.6', 'v3.8'] });
  expect(config).toMatchObject({ rules: '3.8.6', release: '3.8.6' });
  expect(config.serverRules).toBeUndefined();
});

test('a report on a mix names the rules of each server', async () => {
  const { config } = await check({ ...EQUAL, until: 'elected', serverRules: ['3.4', '3.8', '3.8'] });
  expect(config).toMatchObject({ rules: '3.4.14,3.8.6,3.8.6', serverRules: ['3.4.14', '3.8.6', '3.8.6'] });
});

test.each([1, 3])('server %i alone goes by a rule that it alone has', async (id) => {
  const leadsAlone = defineRules('3.9', () => ({ termPredicate: () => true }));
  const serverRules = ['3.9', '3.9', '3.9'].with(id - 1, leadsAlone);
  const report = await check({ ...EQUAL, until: 'elected', serverRules });
  const { trace } = report.properties.find(({ name }) => name === 'elected-by-quorum');
  expect(trace.steps.at(-1).server).toBe(id);
});

test.each([
  ["a learner's rule", { answerEpoch: () => 'refused' }, 1, 'violated'],
  ["a learner's rule", { answerEpoch: () => 'refused' }, 2, 'holds'],
  ["a leader's rule", { newLeaderQuorum: () => false }, 1, 'holds'],
  ["a leader's rule", { newLeaderQuorum: () => false }, 2, 'violated'],
])('%s (%o) on server %i of two, where 2 leads, leaves recovers as %s', async (_, rules, id, verdict) => {
  const serverRules = ['3.9', '3.9'].with(
    id - 1,
    defineRules('3.9', () => rules),
  );
  const report = await check({ servers: 2, zxids: ['1.1', '1.1'], serverRules });
  expect(verdictOf(report, 'recovers')).toBe(verdict);
});

test.each([
  [{ serverRules: ['3.8', '3.9'] }, '--server-rules has 2 values, for 3 servers'],
  [{ serverRules: ['3.8', '3.9', '4.0'] }, '--server-rules: 4.0 is not a known release'],
  [{ serverRules: ['3.8', '3.9', '3.9'], rules: '3.9' }, 'give --rules or --server-rules, not both'],
  [{ nextRules: '4.0' }, '--next-rules: 4.0 is not a known release'],
  [{ rules: '3.8,3.9,3.9' }, 'only --server-rules takes a list'],
  [{ nextRules: '3.9', order: 'ids' }, 'or a list of ids such as 1,2,3, not "ids"'],
  [{ nextRules: '3.9', nextServers: 5 }, 'cannot go with a change of membership'],
  [{ nextRules: '3.9', order: [1, 2] }, '--order takes each of the servers once'],
  [{ nextRules: '3.9', until: 'elected' }, 'an upgrade needs the handshake'],
])('%o is refused', async (job, message) => {
  await expect(check(job)).rejects.toThrow(message);
});

test('the successor that a reconfig names begins to lead by its own rules', async () => {
  let asked = 0;
  const successor = defineRules('3.9', () => ({ snapshotsBeforeLeading: () => ++asked > 0 }));
  const text =
    'next-voters 1 2\nestablished 3\nreconfig\nsee-config 1 2\nlog 1 2\nack-write 1 2\nactivate 1\n';
  await runScenario({ name: 'hand-over', text }, { serverRules: [successor, successor, '3.9'] });
  expect(asked).toBeGreaterThan(0);
});
