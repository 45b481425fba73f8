import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAULTS } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { extendRuleSet } from '../../../spec/releases/rule-set.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { changedRules } from '../../../src/features/diff/changed-rules.js';
import { DifferenceSearch } from '../../../src/features/diff/difference-search.js';
import { divergenceOn } from '../../../src/features/diff/divergence.js';
import { reportDivergence } from '../../../src/features/diff/divergence-report.js';
import { agreeLocally } from '../../../src/features/diff/local-proof.js';
import { SharedLimits } from '../../../src/features/diff/shared-limits.js';
import { StepComparison } from '../../../src/features/diff/step-comparison.js';
import { randomWalk } from '../../support/random-walk.js';
import { seeded } from '../../support/seeded.js';
import { planWith } from '../check/checking.js';
import { anyMutation, mutationsOf, overridesOf } from '../check/mutations.js';
import { jobs, NO_FAULT, ONE_FAULT, RELEASES, SHAPES } from '../check/random-cases.js';
import { naiveDiff } from './naive-diff.js';

const GENERIC = ['fold', 'replies', 'subsume'];
const ELECTED = [{ until: 'elected' }];
const TALLY_RULES = [
  'sameVote',
  'termPredicate',
  'checkLeader',
  'ooePredicate',
  'joinsInRound',
  'decidesAtOnce',
];
const ROUND_RULES = [
  'clearsTallyInHigherRound',
  'proposalInHigherRound',
  'recvsetEntry',
  'outOfElectionEntry',
];

/** Most of these touch only a few tallies, which is where a guess could miss them. */
const rareMutation = fc
  .tuple(
    fc.constantFrom(...TALLY_RULES, ...TALLY_RULES, ...ROUND_RULES, 'interruptsWait').chain(mutationsOf),
    fc.constantFrom(1, 8, 40, 128),
  )
  .map(([mutation, rarity]) => ({ ...mutation, rarity }));

/** Now and then the left side is changed too, so that neither is vetted. */
async function plansOf(job, mutation, shared) {
  const left = await planWith(job, shared ? overridesOf([shared]) : undefined);
  return [left, { ...left, ruleSet: extendRuleSet(left.ruleSet, 'right.ts', overridesOf([mutation])) }];
}

/** Any schedule that it gives must be real, within the budgets, and blamed on a changed rule. */
async function compare(plans) {
  const ruleSets = plans.map(({ ruleSet }) => ruleSet);
  const changed = changedRules(...ruleSets);
  const steps = new StepComparison(plans, changed, new SharedLimits({}, {}));
  await steps.begin();
  await steps.finish();
  expect(steps.stoppedBy).toBeNull();
  if (!steps.divergence) return 'same';
  const { trace, rightTrace, decisiveRules, differences } = reportDivergence(
    steps.divergence,
    ruleSets,
    changed,
    plans[0],
  );
  expect(replayOnSpec(trace, ruleSets[0]).failure).toBeNull();
  expect(replayOnSpec(rightTrace, ruleSets[1]).failure).toBeNull();
  expect(decisiveRules).not.toEqual([]);
  expect(differences.length > 0 || trace.steps.length !== rightTrace.steps.length).toBe(true);
  return 'differ';
}

/** What each way to compare says by itself. One that guesses may leave it `open`. */
async function answersOfEachWay([{ first, ruleSet: guide, budgets }, { ruleSet: other }]) {
  if (divergenceOn(first, [], [guide, other])) return { exact: 'differ', guessed: 'open', local: 'open' };
  const sides = { guide, other, budgets, changed: changedRules(guide, other) };
  const limits = new SharedLimits({}, {});
  const { network, ensemble } = first.conditions;
  const search = async (...reductions) => {
    const used = new Set(network === 'any' ? reductions : []);
    const result = await new DifferenceSearch(first, sides, used, limits).run(Number.POSITIVE_INFINITY);
    return Array.isArray(result) ? 'differ' : result;
  };
  return {
    exact: await search(...GENERIC),
    guessed: ensemble.oracle ? 'open' : await search(...GENERIC, 'tallies'),
    local: !ensemble.oracle && (await agreeLocally(first, sides, limits)) ? 'same' : 'open',
  };
}

async function expectAnswer(plans, truth, counts) {
  const { exact, ...guesses } = await answersOfEachWay(plans);
  expect(exact).toBe(truth ?? exact);
  for (const [way, answer] of Object.entries(guesses)) {
    expect([exact, 'open'], way).toContain(answer);
    counts.add(`${way} ${answer}`);
  }
  expect(await compare(plans)).toBe(exact);
}

const BOTH_ANSWERS = expect.arrayContaining(['local same', 'guessed same', 'guessed differ']);
const maybe = (mutation) => fc.oneof(fc.constant(null), fc.constant(null), mutation);

test('with two servers, any change to any rule gets the answer of a naive search', async () => {
  const job = jobs({
    shapes: SHAPES[2],
    faults: [...NO_FAULT, ...ONE_FAULT],
    networks: ['any', 'any', 'fifo'],
    releases: RELEASES,
  });
  const counts = new Set();
  await fc.assert(
    fc.asyncProperty(
      job,
      fc.oneof(anyMutation, rareMutation),
      maybe(anyMutation),
      async (job, mutation, shared) => {
        const plans = await plansOf(job, mutation, shared);
        const truth = naiveDiff(plans[0].first, [plans[0].ruleSet, plans[1].ruleSet], plans[0].budgets, 400);
        fc.pre(truth !== 'too big');
        await expectAnswer(plans, truth, counts);
      },
    ),
    seeded(25),
  );
  expect([...counts]).toEqual(BOTH_ANSWERS);
});

test('with three servers, guessed tallies miss nothing that real ones show', async () => {
  const job = jobs({ shapes: SHAPES[3], faults: NO_FAULT, scopes: ELECTED, releases: RELEASES });
  const counts = new Set();
  await fc.assert(
    fc.asyncProperty(job, rareMutation, async (job, mutation) => {
      await expectAnswer(await plansOf(job, mutation), undefined, counts);
    }),
    seeded(15, 1),
  );
  expect([...counts]).toEqual(BOTH_ANSWERS);
});

test('with three servers and a fault, a difference that a random run meets is found', async () => {
  const job = jobs({
    shapes: SHAPES[3],
    faults: [{ giveUps: 1 }, { crashes: 1 }],
    scopes: ELECTED,
    releases: RELEASES,
  });
  await fc.assert(
    fc.asyncProperty(job, rareMutation, fc.nat(99_999), async (job, mutation, seed) => {
      const plans = await plansOf(job, mutation);
      const [{ first, ruleSet, budgets }, { ruleSet: other }] = plans;
      const from = begin(first, ruleSet).cluster;
      const odds = { 'give-up': budgets.giveUps, crash: budgets.crashes / 20, wipe: 0, stale: 0.2 };
      const divergences = Array.from({ length: 6 }, (_, walk) => {
        const dice = fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed: seed + walk, numRuns: 50 });
        const actions = randomWalk(first, ruleSet, dice, { from, odds })
          .transitions.filter(({ after }) => FAULTS.every((fault) => after.spent[fault] <= budgets[fault]))
          .map(({ action }) => action);
        return divergenceOn(first, actions, [ruleSet, other]);
      });
      fc.pre(divergences.some(Boolean));
      expect(await compare(plans)).toBe('differ');
    }),
    seeded(12, 2),
  );
});

const flipped = (rule, when) => (base) => ({ [rule]: (...args) => base[rule](...args) !== when(...args) });
const DISSENT = (tally) =>
  tally.size === 3 && new Set([...tally.values()].map(({ leader }) => leader)).size === 3;
const AFTER_GIVE_UP = { giveUps: 1 };

// biome-ignore format: a table
test.each([
  ['a full tally of dissent', {}, flipped('termPredicate', DISSENT)],
  ['a rule that another one calls', {}, flipped('checkLeader', (tally) => tally.size === 3)],
  ['outofelection, read in its own round', {}, flipped('joinsInRound', (_, settled, vote) => settled.size === 1 && !settled.has(vote.from))],
  ['the wait', {}, flipped('interruptsWait', ({ state }) => state === 'FOLLOWING')],
  ['what follows a yes', {}, (base) => ({ decidedVote: (vote) => base.decidedVote(vote.state === 'LOOKING' ? vote : { ...vote, round: 5 }) })],
  ['the entries that are kept', AFTER_GIVE_UP, () => ({ clearsTallyInHigherRound: () => false })],
  ['a step that costs the last fault', { ...AFTER_GIVE_UP, until: 'established', down: [1] }, flipped('keepsDatabase', () => true)],
  ['a joint step', { until: 'established' }, () => ({ answerEpoch: () => 'repeated' })],
])('no stage misses a difference in %s', async (_, flags, overrides) => {
  const job = { zxids: [0, 0, 0], until: 'elected', ...flags };
  const plans = [await planWith(job), await planWith(job, overrides)];
  expect(await answersOfEachWay(plans)).toEqual({ exact: 'differ', guessed: 'differ', local: 'open' });
});

test('a step that the budgets no longer allow is no difference', async () => {
  const overrides = (base) => ({
    initialVote: (self, quorum) => ({
      ...base.initialVote(self, quorum),
      ...(self.round > 1 && self.state !== 'LOOKING' && { zxid: 9n }),
    }),
  });
  for (const [giveUps, answer] of [
    [1, 'same'],
    [2, 'differ'],
  ]) {
    const job = { zxids: [0, 0, 0], until: 'elected', down: [1], giveUps };
    const answers = await answersOfEachWay([await planWith(job), await planWith(job, overrides)]);
    expect(answers).toEqual({ exact: answer, guessed: answer, local: answer === 'same' ? 'same' : 'open' });
  }
});

test('start states that share a comparison lose no difference', async () => {
  const picks = (a, b) => a.zxid > b.zxid && a.leader === 1 && b.leader === 2 && a.state === 'LEADING';
  const overrides = (base) => ({
    totalOrderPredicate: (a, b, quorum) => picks(a, b) !== base.totalOrderPredicate(a, b, quorum),
  });
  const job = { until: 'elected' };
  expect(await compare([await planWith(job), await planWith(job, overrides)])).toBe('differ');
  const equal = { ...job, zxids: [0, 0, 0] };
  expect(await compare([await planWith(equal), await planWith(equal, overrides)])).toBe('same');
});
