import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOB_FLAGS } from '../../../../src/cli/check-flags.js';
import { RULES_FLAGS } from '../../../../src/cli/rules-flags.js';
import { PLAN_FLAGS } from '../../../../src/features/sweep/plan/plan-schema.js';
import { readPlan } from '../../../../src/features/sweep/plan/read-plan.js';
import { scratch } from '../../../support/cli.js';
import { planText } from '../plans.js';

const read = (text) => readPlan(join(scratch({ 'plan.json': text }), 'plan.json'));
const flagsOf = async (text) => (await read(text)).map(({ flags }) => flags);

test('a plan takes every flag of check but those of the machine', () => {
  const ofJobs = Object.keys(JOB_FLAGS).filter((flag) => flag !== 'workers' && flag !== 'max-memory');
  expect([...PLAN_FLAGS].sort()).toEqual(
    [...ofJobs, ...Object.keys(RULES_FLAGS), 'stop-at-violation'].sort(),
  );
});

test('each case has its own flags over those of its matrix, and may have axes too', async () => {
  const cases = [
    { rules: '3.8', 'next-rules': '3.9' },
    { rules: '3.9', 'next-rules': ['3.8', '3.7'], writes: null },
  ];
  expect(await flagsOf(planText({ writes: 1, cases }))).toEqual([
    { rules: '3.8', 'next-rules': '3.9', writes: '1' },
    { rules: '3.9', 'next-rules': '3.8' },
    { rules: '3.9', 'next-rules': '3.7' },
  ]);
});

test.each([
  [{ cases: [] }, 'matrices[0].cases: an empty array'],
  [{ cases: [{ rules: '3.8' }, { rules: '3.8' }] }, 'matrices[0].cases[1]: an earlier case has the same job'],
  [{ cases: [{ 'next-rule': '3.8' }] }, 'did you mean "next-rules"?'],
  [{ cases: [{ crashes: [] }] }, 'matrices[0].cases[0].crashes: an empty array'],
  [{ crashes: [], cases: [{}] }, 'matrices[0].crashes: an empty array'],
  [{ 'server-rules': '3.8,,3.9' }, 'the list has an empty place'],
  [{ 'next-rules': 3.9 }, 'expected text in quotes'],
])('%j is refused', async (matrix, message) => {
  await expect(read(planText(matrix))).rejects.toThrow(message);
});

test('an array is an axis, null leaves a flag out, and the rules change slowest', async () => {
  const text = planText(
    { crashes: [0, 1], down: [null, '1,2'], rules: ['3.4', '3.9'] },
    { 'stop-at-violation': [false, true] },
  );
  const flags = await flagsOf(text);
  expect(flags).toHaveLength(10);
  expect(flags.slice(0, 3)).toEqual([
    { rules: '3.4', crashes: '0' },
    { rules: '3.4', crashes: '1' },
    { rules: '3.4', down: '1,2', crashes: '0' },
  ]);
  expect(flags.slice(8)).toEqual([{}, { 'stop-at-violation': 'true' }]);
});

test("paths lead from the plan's folder, and name the job as they were written", async () => {
  const flags = { rules: 'a/r.ts', config: '../zoo.cfg', 'next-config': 'new.cfg', from: '/x.scenario' };
  const folder = scratch({ 'plan.json': planText(flags, { rules: '3.9' }) });
  const [first, second] = await readPlan(join(folder, 'plan.json'));
  expect(first.flags).toEqual(flags);
  expect(first.located).toEqual({
    rules: join(folder, 'a/r.ts'),
    config: join(folder, '../zoo.cfg'),
    'next-config': join(folder, 'new.cfg'),
    from: '/x.scenario',
  });
  expect(second.located).toEqual({ rules: '3.9' });
});

test('a byte order mark, CRLF, comments and trailing commas change nothing', async () => {
  const clean = planText({ servers: [3, 4] });
  const typed = `\uFEFF// ours\n${clean.replace('4\n', '4, /* more later */\n')}\n\n`.replaceAll(
    '\n',
    '\r\n',
  );
  expect(await flagsOf(typed)).toEqual(await flagsOf(clean));
});

const hundred = Array.from({ length: 100 }, (_, at) => at);

test.each([
  ['', 'the file is empty'],
  ['{\n"format": "flecheck-plan"\n"version": 1}', 'line 3: not valid JSON: comma expected'],
  ['['.repeat(100_000), 'nested too deep'],
  ['[]', 'format: expected "flecheck-plan"'],
  ['null', 'format: expected "flecheck-plan"'],
  [
    planText({}).replace('"version": 1', '"version": 2'),
    'line 3: version: 2 is newer than this flecheck reads',
  ],
  ['{"format": "flecheck-plan", "version": 1}', 'matrices: it is missing'],
  [planText(), 'a plan needs at least one matrix'],
  [
    planText({ giveUps: 1 }),
    'line 6: matrices[0].giveUps: not a flag that a plan takes; did you mean "give-ups"?',
  ],
  [planText({ workers: 1 }), 'give --workers to sweep or worker'],
  [planText({ rules: [3.1] }), 'matrices[0].rules: expected text in quotes'],
  [planText({ down: [[1, 2]] }), 'write a list as "1,2,3"'],
  [planText({ epochs: [1, 1, 2] }), 'a value is repeated'],
  [planText({ crashes: [] }), 'would leave the matrix with no job'],
  [planText({ rules: ' ' }), 'a value is empty'],
  [planText({ crashes: 0, wipes: 1 }).replace('wipes', 'crashes'), 'line 7: "crashes" is given twice'],
  [planText({ name: 'A' }, { name: 'A' }), 'another matrix is named "A"'],
  [planText({ crashes: hundred, wipes: hundred, writes: hundred }), 'more than the limit of 10000 jobs'],
  [planText({ crashes: hundred, wipes: hundred }, {}), 'more than the limit of 10000 jobs'],
])('bad plan %# is refused with its cause', async (text, message) => {
  await expect(read(text)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
