// The order of a diff's work. docs/internals/diff.md lists it.
import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { MixedCheck, Rung } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { checkBoth, divergenceInTraces, outcomesOnlyIn } from './both-checks.js';
import { type Bounds, setsOnlyLimits, Voters } from './bounds.js';
import { checkConfigurations } from './configurations.js';
import type { Divergence, Pair } from './divergence.js';
import { ladderFor } from './ladder.js';
import { checkMixed } from './mixed-checks.js';
import type { Patch } from './patch.js';
import { type Sample, sampleRuns } from './sampled-runs.js';
import type { SharedLimits } from './shared-limits.js';
import { comparesEveryStep, StepComparison } from './step-comparison.js';
import { type Attempt, WiderBounds } from './widen.js';

/** For all that is done in wider bounds, unless the user has set a time limit. */
const WIDENING_SECONDS = 60;
/** Of the time that is left, when the ladder is still to come. */
const WIDENING_SHARE = 0.2;
/** Of the time that is left after that. An unfinished mix leaves no answer, so the mixes go before the ladder. */
const MIXED_SHARE = 0.6;

export interface Reach {
  /** Widen nothing: take the defaults of the bounds that are left open. */
  readonly exactBounds?: boolean;
  /** Go on to check both sides in each configuration of the ladder, and the two mixed. */
  readonly thorough?: boolean;
}

/** What is known of the steps within the first bounds, before either side is checked. */
interface FirstBounds {
  readonly plans: Pair<Plan>;
  readonly changed: readonly RuleName[];
  readonly skipsSteps: boolean;
  readonly steps: StepComparison;
  readonly sample: Sample | null;
}

interface Checks {
  readonly attempts: readonly Attempt[];
  readonly reports: Pair<Report>;
  /** The wider step that the reports are about, if they are not about the first bounds. */
  readonly checkedWith?: Attempt;
  readonly rungs: Rung[];
  readonly mixed?: MixedCheck[];
  readonly divergence: Divergence | null;
  /** The plan whose budgets the divergence keeps to. One from a property's trace has none. */
  readonly boundedBy?: Plan;
}

export interface Comparison extends FirstBounds, Checks {}

/** What both ways of checking the sides go by. */
interface Work {
  readonly patch: Patch;
  readonly job: Bounds;
  readonly thorough: boolean | undefined;
  readonly limits: SharedLimits;
  readonly first: FirstBounds;
  readonly voters: Voters;
  /** Undefined if no bound is to be widened. */
  readonly wider: WiderBounds | undefined;
  readonly widening: ReturnType<typeof wideningTime>;
}

export async function compare(
  patch: Patch,
  job: Bounds,
  { exactBounds, thorough }: Reach,
  limits: SharedLimits,
): Promise<Comparison> {
  const first = await compareFirstBounds(patch, job, limits);
  const voters = new Voters(first.plans[0]);
  const mayWiden = !exactBounds && !first.steps.divergence && !first.sample?.divergence;
  const wider = mayWiden ? await WiderBounds.of(patch, job, voters, limits) : undefined;
  const widening = wideningTime(job, thorough, limits);
  const work = { patch, job, thorough, limits, first, voters, wider, widening };
  return { ...first, ...((await checkOnlyWhereTheyDiffer(work)) ?? (await checkFromFirstBounds(work))) };
}

async function compareFirstBounds(patch: Patch, job: Bounds, limits: SharedLimits): Promise<FirstBounds> {
  const plans = await patch.plans({ ...job, outcomes: true });
  const changed = patch.changedIn(plans[0]);
  const skipsSteps = changed.length > 0 && !comparesEveryStep(plans[0]);
  const steps = new StepComparison(plans, changed, limits);
  if (!skipsSteps) await steps.begin();
  const sample = steps.divergence ? null : await sampleRuns(plans, changed, limits, skipsSteps);
  return { plans, changed, skipsSteps, steps, sample };
}

/**
 * Where every step agrees, the checks would take long to tell little. If nobody asked for those bounds, the sides
 * are checked in wider ones where random runs differ. Undefined if there are none.
 */
async function checkOnlyWhereTheyDiffer(work: Work): Promise<Checks | undefined> {
  const { patch, job, thorough, limits, first, wider, widening } = work;
  if (!wider || !first.steps.hasAgreed || thorough || !setsOnlyLimits(job)) return undefined;
  await widening(() => wider.sample());
  const sampled = wider.different;
  if (!sampled?.divergence) return undefined;
  const there = await patch.plans({ ...job, ...sampled.bounds, outcomes: true });
  // On `tcp` the checks would seldom finish.
  if (!comparesEveryStep(there[0])) return undefined;
  return {
    attempts: wider.attempts,
    reports: await widening(() => checkBoth(there, limits)),
    checkedWith: sampled,
    rungs: [],
    divergence: sampled.divergence,
    boundedBy: there[0],
  };
}

/** Checks the sides in the first bounds, and then wherever else there is reason to. */
async function checkFromFirstBounds(work: Work): Promise<Checks> {
  const { patch, job, thorough, limits, first, voters, wider, widening } = work;
  const { plans, steps, sample } = first;
  const reports = await checkBoth(plans, limits);
  await steps.finish();
  const withinBounds = steps.divergence ?? sample?.divergence;
  const here = withinBounds ?? divergenceInTraces(reports, patch.ruleSets);
  const changesOutcomes =
    [...outcomesOnlyIn(...reports), ...outcomesOnlyIn(reports[1], reports[0])].length > 0;
  const widened = here || changesOutcomes ? undefined : wider;
  if (widened) await widening(() => widened.sample().then(() => widened.search()));
  const mixed = thorough
    ? await limits.within(limits.secondsLeft * MIXED_SHARE, () => checkMixed(patch, job, plans[0], limits))
    : undefined;

  const step = widened?.different;
  // A fault that the patch adds is most likely to show where it makes a difference.
  const checksStep = step && (comparesEveryStep(step.plans[0]) || job.ignoreKnown || thorough);
  const further = [
    ...(checksStep ? [{ name: 'the bounds of the difference', bounds: step.bounds }] : []),
    ...(thorough ? ladderFor(job, voters) : []),
  ];
  const checkFurther = () => checkConfigurations(patch, job, further, limits);
  const beyond = await (thorough ? checkFurther() : widening(checkFurther));
  return {
    attempts: widened?.attempts ?? [],
    reports,
    rungs: beyond.rungs,
    mixed,
    divergence: here ?? step?.divergence ?? beyond.divergence,
    boundedBy: withinBounds ? plans[0] : step?.plans[0],
  };
}

/** Runs each part of the widening within what is left of its time. */
function wideningTime(
  job: Bounds,
  thorough: boolean | undefined,
  limits: SharedLimits,
): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let spent = 0;
  return async (work) => {
    const began = performance.now();
    const share = thorough ? WIDENING_SHARE : 1;
    const result = await limits.within(
      job.maxSeconds ? limits.secondsLeft * share : WIDENING_SECONDS - spent,
      work,
    );
    spent += (performance.now() - began) / 1000;
    return result;
  };
}
