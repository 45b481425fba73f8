import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffSchema } from '../../../src/documents/diff-schema.js';
import { diff } from '../../../src/features/diff/diff.js';
import { DifferenceSearch } from '../../../src/features/diff/difference-search.js';
import { divergenceOn } from '../../../src/features/diff/divergence.js';
import { Patch } from '../../../src/features/diff/patch.js';
import { SharedLimits } from '../../../src/features/diff/shared-limits.js';
import { renderDiff, resultOfDiff } from '../../../src/features/diff/text/diff-text.js';
import { replay } from '../../../src/features/replay/replay.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { seeded } from '../../support/seeded.js';
import { anyMutation, overridesOf } from '../check/mutations.js';

const patched = (overrides) => defineRules('3.9', overrides);
const TWO = { servers: 2, zxids: ['1.1', '1.1'], giveUps: 0, workers: 1 };
const QUICK = { zxids: ['1.1', '1.1', '1.1'], giveUps: 0, skip: ['recovers'], workers: 1 };
const resultsOf = ({ widened }) => Object.fromEntries(widened.map(({ name, result }) => [name, result]));

// biome-ignore format: a table
test.each([
  ['unequal epochs', { until: 'elected', giveUps: 0, workers: 1 }, () => ({ totalOrderPredicate: (a, b) => a.zxid > b.zxid || (a.zxid === b.zxid && a.leader > b.leader) })],
  ['an accepted epoch ahead', { ...QUICK, servers: 3, writes: 0, crashes: 0, network: 'any', until: 'established' }, (base) => ({ answerEpoch: (...args) => base.answerEpoch(...args).replace('refused', 'repeated') })],
  ['a write', TWO, () => ({ commitQuorum: (acks) => acks.length >= 1 })],
  ['an observer', { ...QUICK, until: 'elected' }, () => ({ replyToNonVoter: () => null })],
  ['the finer sync', TWO, () => ({ newLeaderTasks: () => ['ack'] })],
  ['tcp', { ...TWO, until: 'elected' }, () => ({ reactToTimeout: () => 'resend' })],
])('a change that needs %s is found by widening', async (name, job, overrides) => {
  const rules = patched(overrides);
  const result = await diff('3.9', rules, job);
  expect(diffSchema.safeParse(result).error).toBeUndefined();
  expect(result).toMatchObject({ same: false, complete: true, verdicts: [] });
  expect(resultsOf(result)[name]).toBe('different');
  expect(renderDiff(result).replace(/\s+/g, ' ')).toContain(`do not act alike, with ${name}.`);
  expect((await replay(result.rightTrace, { rules })).failure).toBeNull();
});

test('both sides are checked where they differ, and the two reports keep the bounds that were stated', async () => {
  const neverCommits = patched(() => ({ commitQuorum: () => false }));
  const { ladder, right } = await diff('3.9', neverCommits, TWO);
  expect(right.config.budgets.writes).toBe(0);
  expect(ladder[0].verdicts).toContainEqual({ name: 'write-commits', left: 'holds', right: 'violated' });
});

test('a job that sets only limits is checked in the bounds that differ, and no others', async () => {
  // These differ only in the finer sync, so nothing is left to compare in the first bounds.
  const { right, notes } = await diff('3.9.3', '3.9.4', { maxStates: 50, workers: 1 });
  expect(right.config.until).toBe('replicated');
  expect(notes.join()).toContain('those with the finer sync');
});

test('--ignore-known fails for a fault where the sides differ, and has no answer for a rule never called', async () => {
  const neverCommits = patched(() => ({ commitQuorum: () => false }));
  const job = { ...TWO, ignoreKnown: true };
  expect(resultOfDiff(await diff('3.9', neverCommits, job))).toBe('failed');
  expect(resultOfDiff(await diff('3.9', neverCommits, { ...job, exactBounds: true }))).toBe('incomplete');

  const needsOne = patched(() => ({ commitQuorum: (acks) => acks.length >= 1 }));
  const harmless = await diff('3.9', needsOne, job);
  expect([harmless.same, resultOfDiff(harmless)]).toEqual([false, 'passed']);
  expect(renderDiff(harmless)).not.toContain('UNTESTED');
});

test('chosen epochs count from those of the start state, so that the servers boot', async () => {
  const rules = patched((base) => ({
    initialVote: (self, quorum) => ({
      ...base.initialVote(self, quorum),
      peerEpoch: Number(self.lastZxid >> 32n),
    }),
  }));
  const { widened } = await diff('3.9', rules, { ...TWO, zxids: ['5.1', '5.1'], until: 'elected' });
  expect(widened[0]).toMatchObject({ flags: '--epochs 6,5', result: 'different' });
});

test('a rule that only wider bounds reach can be the same, and a stated bound is never widened', async () => {
  const rules = patched((base) => ({ commitQuorum: (...args) => base.commitQuorum(...args) }));
  const job = { ...TWO, crashes: 0, epochs: [1, 1], until: 'established' };
  const open = await diff('3.9', rules, job);
  expect(open.same).toBe(true);
  expect(resultsOf(open)).toEqual({ 'a write': 'same', 'an accepted epoch ahead': 'same', tcp: 'sampled' });
  expect(open.widened.flatMap(({ bounds }) => Object.keys(bounds)).filter((field) => field in job)).toEqual(
    [],
  );
  const stated = await diff('3.9', rules, { ...job, writes: 0, network: 'any' });
  expect(stated).toMatchObject({ same: null, undecided: 'rule-unreached' });
});

test('a rule that answers differently is not the same, even if no step shows it', async () => {
  // The two changes cancel out.
  const rules = patched((base, own) => ({
    checkLeader: (...args) => !base.checkLeader(...args),
    ooePredicate: (tally, _, vote, self, quorum) =>
      own.termPredicate(tally, vote, quorum) && !own.checkLeader(tally, vote, self),
  }));
  const result = await diff('3.9', rules, { ...QUICK, until: 'elected', exactBounds: true });
  expect(result).toMatchObject({ same: null, complete: true, disputedRules: ['checkLeader'] });
});

test('whatever one rule is changed, no bounds that are said to agree hide a difference', async () => {
  const answers = new Set();
  await fc.assert(
    fc.asyncProperty(anyMutation, fc.constantFrom(1, 8, 40), async (mutation, rarity) => {
      const rules = patched(overridesOf([{ ...mutation, rarity }]));
      const result = await diff('3.9', rules, { ...TWO, network: 'any', maxStates: 20_000 });
      answers.add(result.same);
      const finished = result.widened.filter((step) => step.result === 'same').map(({ bounds }) => bounds);
      const patch = await Patch.load('3.9', rules);
      for (const bounds of result.same === false ? finished : [{}, ...finished]) {
        const [{ first, budgets }] = await patch.plans({ ...TWO, ...bounds });
        const [guide, other] = patch.ruleSets;
        const sides = { guide, other, budgets, changed: patch.changed };
        // With no reductions. stages.slow.test.ts holds this search to one that shares no code with it.
        const truth = await new DifferenceSearch(first, sides, new Set(), new SharedLimits({}, {})).run(5000);
        expect(['same', 'open'], JSON.stringify(bounds)).toContain(truth);
        expect(divergenceOn(first, [], patch.ruleSets)).toBeNull();
        answers.add(truth);
      }
    }),
    seeded(8),
  );
  expect([...answers]).toEqual(expect.arrayContaining([true, false, 'same']));
});

test('--thorough goes on after a difference, and says which causes appear and go', async () => {
  const neverCommits = patched(() => ({ commitQuorum: () => false }));
  const job = { ...TWO, writes: 1, network: 'any', until: 'established', thorough: true };
  const there = await diff('3.9', neverCommits, { ...job, properties: ['write-commits'] });
  expect(diffSchema.safeParse(there).error).toBeUndefined();
  expect(there.ladder.map(({ flags }) => flags).join(' ')).not.toMatch(
    /--(network|until|give-ups|zxids|config)/,
  );
  const { causes, result } = there.ladder.find(({ name }) => name === 'a crash');
  expect([result, ...causes.map(({ property, change }) => `${property} ${change}`)]).toEqual([
    'finished',
    'write-commits appears',
  ]);
  expect((await replay(causes[0].trace, { rules: neverCommits })).failure).toBeNull();
  expect(there.notes.join()).toContain('--without calm-gaps');
  expect(renderDiff(there, 'markdown')).toContain('| `write-commits` | APPEARS, with no known hazard |');
});

test('under --ignore-known, a new cause anywhere on the ladder fails', async () => {
  const forgets = patched((base) => ({
    boot: (disk) => base.boot({ ...disk, acceptedEpoch: disk.currentEpoch }),
  }));
  const job = { ...TWO, writes: 0, network: 'any', until: 'established', thorough: true, ignoreKnown: true };
  const result = await diff('3.9', forgets, job);
  expect(result.right.properties.filter(({ fails }) => fails)).toEqual([]);
  expect(resultOfDiff(result)).toBe('failed');
  expect(renderDiff(result).replace(/\s+/g, ' ')).toMatch(/On the right, FAIL: .* a crash/);
});
