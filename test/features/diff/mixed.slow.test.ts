import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffSchema } from '../../../src/documents/diff-schema.js';
import { diff } from '../../../src/features/diff/diff.js';
import { checkMixed } from '../../../src/features/diff/mixed-checks.js';
import { Patch } from '../../../src/features/diff/patch.js';
import { SharedLimits } from '../../../src/features/diff/shared-limits.js';
import { renderDiff, resultOfDiff } from '../../../src/features/diff/text/diff-text.js';
import { replay } from '../../../src/features/replay/replay.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { renderHtml } from '../../../src/features/show/document-page.js';
import { flecheck, scratch } from '../../support/cli.js';
import { rulesFile } from './rules-files.js';

const REVERSED_IDS = `totalOrderPredicate: (a, b, quorum) =>
  base.totalOrderPredicate({ ...a, leader: b.leader }, { ...b, leader: a.leader }, quorum)`;
/** So many bounds are stated that little of the ladder is left. */
const TWO = {
  ...{ servers: 2, zxids: ['1.1', '1.1'], network: 'any', until: 'established' },
  ...{ giveUps: 0, crashes: 0, writes: 0, schedules: 'fixed', workers: 1 },
};
const THOROUGH = { ...TWO, thorough: true, ignoreKnown: true };
const textOf = (result) => renderDiff(result).replace(/\s+/g, ' ');
const faultsOf = ({ faults }) => faults.map(({ property, alone }) => `${property} ${alone}`);

async function mixed(left, right, job, limits = new SharedLimits(job, {})) {
  const patch = await Patch.load(left, right);
  return checkMixed(patch, job, (await patch.plans(job))[0], limits);
}

test('a patch that is safe on every server fails for its mixes, with their traces', async () => {
  const [file, out] = [rulesFile(REVERSED_IDS), scratch()];
  const flags =
    '--servers 2 --zxids 1.1,1.1 --give-ups 0 --crashes 0 --writes 0 --network any --until established';
  const args = [
    'diff',
    '3.9',
    file,
    '--thorough',
    '--ignore-known',
    ...flags.split(' '),
    '--out',
    out,
    '--json',
  ];
  const { status, stdout } = flecheck(args);
  const result = diffSchema.parse(JSON.parse(stdout));
  expect(status).toBe(1);
  expect(resultOfDiff({ ...result, mixed: undefined })).toBe('passed');
  expect(result.mixed.map((check) => faultsOf(check)[0])).toEqual(Array(3).fill('recovers neither'));
  expect(textOf(result)).toMatch(/On the right, PASS: .* Mixed, FAIL: recovers is violated/);
  expect(textOf(result)).not.toContain('is safe in the order');
  expect(renderHtml(result)).toContain('recovers is violated in a mix');

  const name = 'mixed.recovers.no-known-hazard.trace.json';
  expect(readdirSync(out)).toContain(name);
  expect(flecheck(['replay', join(out, name), '--server-rules', `${file},3.9`]).status).toBe(0);
  const { trace } = result.mixed.at(-1).faults[0];
  expect(await replay(trace, { nextRules: file })).toMatchObject({ replays: true, propertyChecked: true });
});

test('three servers are mixed in all six ways', async () => {
  const job = { zxids: ['1.1', '1.1', '1.1'], until: 'elected', workers: 1 };
  const checks = await mixed('3.9', rulesFile(REVERSED_IDS), job);
  expect(checks.map(({ result }) => result)).toEqual([...Array(6).fill('finished'), 'left-out']);
  expect(checks.at(-1).why).toContain('--until elected');
});

test('a format that only the other side cannot read is a fault of the mix', async () => {
  const writesShort = defineRules('3.9', () => ({ notificationFormat: () => '36-bytes' }));
  expect((await mixed('3.9', writesShort, TWO)).flatMap(faultsOf)).toContain('recovers neither');
});

test('a fault that one side has alone is no fault of the mix', async () => {
  const neverLeads = (more) =>
    defineRules('3.9', () => ({
      ...more,
      properties: [
        {
          name: 'no-2',
          kind: 'always',
          claim: '2 never leads',
          test: ({ servers }) => servers[1].state !== 'LEADING',
        },
      ],
    }));
  const right = neverLeads({ totalOrderPredicate: (a, b) => a.leader > b.leader });
  const job = { ...TWO, until: 'elected', properties: ['no-2'] };
  for (const left of ['3.9', neverLeads({})])
    expect((await mixed(left, right, job)).flatMap(faultsOf)).toEqual(['no-2 left', 'no-2 left']);
});

test('a mix that is safe passes, and one that is unfinished or not modelled is no answer', async () => {
  const result = await diff('3.9.3', '3.9.4', { ...THOROUGH, properties: ['one-leader-per-epoch'] });
  expect(result.mixed.map(({ result }) => result)).toEqual(Array(3).fill('finished'));
  expect([result.same, resultOfDiff(result)]).toEqual([true, 'passed']);
  expect(textOf(result)).toContain('Mixed, they have no new uncatalogued fault in 3 configurations.');
  expect(textOf(result)).toMatch(
    /Not checked with the two sides mixed: .*the formats of snapshots.* the upgrade is safe in the order 1,2\./,
  );

  const stopped = await mixed('3.9.3', '3.9.4', { ...TWO, maxStates: 5 });
  expect(stopped.map(({ result }) => result)).toEqual(['unfinished', 'not-tried', 'not-tried']);
  const unmodelled = await mixed('3.3.6', '3.4.14', TWO);
  expect(unmodelled.map(({ result }) => result)).toEqual(Array(3).fill('not-modelled'));
  for (const checks of [stopped, unmodelled]) {
    expect(resultOfDiff({ ...result, mixed: checks })).toBe('incomplete');
    expect(textOf({ ...result, mixed: checks })).toContain('Mixed, NO ANSWER in 3 of 3 configurations.');
  }
  expect(await mixed('3.9.4', '3.9.5', TWO)).toEqual([]);
});

test('the election alone gives an answer for two releases, and says what that leaves out', async () => {
  const result = await diff('3.8', '3.9', { ...TWO, until: 'elected' });
  expect(result).toMatchObject({ same: true, changedRules: [] });
  expect(result.notes).toContain(
    'Not compared: the two differ in appliesDiffWhenLogged, which only --until established calls.',
  );
  expect(textOf(result)).toMatch(
    /No verdict changes\. Both ensembles were uniform, .* flecheck check --rules 3\.8\.\d+ --next-rules 3\.9\.\d+ --servers 2 /,
  );
});
