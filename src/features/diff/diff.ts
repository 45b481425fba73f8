import { soleRuleSet } from '../../../spec/releases/mix.js';
import { unmodelledBetween } from '../../../spec/releases/unmodelled.js';
import type { Diff } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { CheckOptions, Job } from '../../ensemble/job/job.js';
import { needsOf } from '../../ensemble/job/rule-needs.js';
import { InputError } from '../../text/input-error.js';
import type { RulesSource } from '../rules/load-rules.js';
import { changedVerdicts, outcomesOnlyIn } from './both-checks.js';
import { changedCauses } from './changed-causes.js';
import { compare, type Reach } from './comparison.js';
import { isHiddenByNetwork, reportDivergence } from './divergence-report.js';
import { notesOf } from './notes.js';
import { Patch } from './patch.js';
import { SharedLimits } from './shared-limits.js';
import { widerStepOf } from './widen.js';

const THOROUGH_SECONDS = 600;

/** As for `check`, but with one give-up by default. The limits cover the whole diff. */
export interface DiffJob
  extends Omit<Job, 'rules' | 'serverRules' | 'nextRules' | 'stopAtViolation'>,
    Reach {}

/** Compares two releases or rules files. Rejects with an `InputError` for bad input. */
export async function diff(
  left: RulesSource,
  right: RulesSource,
  { exactBounds, thorough, ...stated }: DiffJob = {},
  options: CheckOptions = {},
): Promise<Diff> {
  if (exactBounds && thorough) throw new InputError('give --exact-bounds or --thorough, not both');
  await requireUniform(stated);
  const job = thorough ? { ...stated, maxSeconds: stated.maxSeconds ?? THOROUGH_SECONDS } : stated;
  const limits = new SharedLimits(job, options);
  const patch = await Patch.load(left, right);
  const comparison = await compare(patch, job, { exactBounds, thorough }, limits);
  const { plans, skipsSteps, steps, sample, attempts, reports, rungs, divergence, boundedBy } = comparison;
  const [plan] = plans;

  const onlyLeft = outcomesOnlyIn(reports[0], reports[1]);
  const onlyRight = outcomesOnlyIn(reports[1], reports[0]);
  const differs = divergence !== null || onlyLeft.length + onlyRight.length > 0;
  const changed = patch.changed.filter((rule) =>
    [comparison, ...attempts].some((bounds) => bounds.changed.includes(rule)),
  );
  // A rule counts as reached only within bounds in which every step is known to agree.
  const proved = [sample, ...attempts.map((attempt) => (attempt.result === 'same' ? attempt.sample : null))];
  const compared = [steps, sample, ...attempts, ...attempts.map((attempt) => attempt.sample)];
  const isProved = !steps.stoppedBy && !skipsSteps;
  const unreached =
    differs || !isProved ? [] : changed.filter((rule) => !proved.some((one) => one?.reached.has(rule)));
  const disputed = differs ? [] : changed.filter((rule) => compared.some((one) => one?.disputed?.has(rule)));
  const complete = isProved && reports.every((report) => report.complete);
  const same = complete && unreached.length + disputed.length === 0 ? true : null;
  const shown = ({ outcomes, ...report }: Report): Report => ({
    ...report,
    ...(job.outcomes && { outcomes }),
  });
  return {
    format: 'flecheck-diff',
    version: 1,
    same: differs ? false : same,
    complete,
    ...(!differs && !same && { undecided: whyUndecided() }),
    changedRules: changed,
    unreachedRules: unreached.map((rule) => ({ rule, needs: needsOf(rule, plan) })),
    disputedRules: disputed,
    verdicts: changedVerdicts(reports, job.properties),
    causes: changedCauses(...reports),
    onlyLeft,
    onlyRight,
    ...(divergence
      ? reportDivergence(divergence, patch.ruleSets, patch.changed, boundedBy)
      : { trace: null, rightTrace: null, decisiveRules: [], differences: [] }),
    widened: attempts.map(widerStepOf),
    ...((thorough || rungs.length > 0) && { ladder: rungs }),
    ...(comparison.mixed && { mixed: comparison.mixed }),
    unmodelledFixes: unmodelledBetween(
      soleRuleSet(plan.ruleSet).release,
      soleRuleSet(plans[1].ruleSet).release,
    ).map(({ fix: { issues, says, needs }, side }) => ({ issues: [...issues], says, needs, side })),
    notes: notesOf({
      plan,
      reports,
      rungs,
      changed,
      ofOtherDepth: patch.changed.filter((rule) => !changed.includes(rule)),
      ofWire: patch.ofWire,
      stoppedBy: steps.stoppedBy,
      skipsSteps,
      checkedWith: comparison.checkedWith?.name,
      differs,
      isHidden: divergence ? isHiddenByNetwork(divergence) : false,
      isFromTrace: Boolean(divergence) && !boundedBy,
    }),
    left: shown(reports[0]),
    right: shown(reports[1]),
  };

  function whyUndecided(): NonNullable<Diff['undecided']> {
    if (steps.stoppedBy || reports.some(({ stoppedBy }) => stoppedBy)) return 'stopped';
    if (skipsSteps) return 'steps-not-compared';
    if (unreached.length > 0) return 'rule-unreached';
    return disputed.length > 0 ? 'rule-disputed' : 'verdict-open';
  }
}

/** Each side is an ensemble in which every server keeps one set of rules. */
async function requireUniform({ serverRules, nextRules, from }: Job): Promise<void> {
  if (serverRules || nextRules !== undefined)
    throw new InputError('diff takes no --server-rules or --next-rules: check does');
  const scenario = from && (await import('../scenario/read/parse-scenario.js')).parseScenario(from);
  if (scenario?.nextRules)
    throw new InputError(
      `${scenario.name}, line ${scenario.nextRules.line}: diff cannot start from an upgrade, though check can`,
    );
}
