// The order of a diff's work. docs/internals/diff.md lists it.
import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { Rung } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { checkBoth, divergenceInTraces, outcomesOnlyIn } from './both-checks.js';
import { type Bounds, setsOnlyLimits, Voters } from './bounds.js';
import { checkConfigurations } from './configurations.js';
import type { Divergence, Pair } from './divergence.js';
import { ladderFor } from './ladder.js';
import type { Patch } from './patch.js';
import { type Sample, sampleRuns } from './sampled-runs.js';
import type { SharedLimits } from './shared-limits.js';
import { comparesEveryStep, StepComparison } from './step-comparison.js';
import { type Attempt, WiderBounds } from './widen.js';

/** For all that is done in wider bounds, unless the user has set a time limit. */
const WIDENING_SECONDS = 60;
/** Of the time that is left, when the ladder is still to come. */
const WIDENING_SHARE = 0.2;

export interface Reach {
  /** Widen nothing: take the defaults of the bounds that are left open. */
  readonly exactBounds?: boolean;
  /** Go on to check both sides in each configuration of the ladder. */
  readonly thorough?: boolean;
}

export interface Comparison {
  /** Of the first bounds, as are the next four. */
  readonly plans: Pair<Plan>;
  readonly changed: readonly RuleName[];
  readonly skipsSteps: boolean;
  readonly steps: StepComparison;
  readonly sample: Sample | null;
  readonly attempts: readonly Attempt[];
  readonly reports: Pair<Report>;
  /** The wider step that the reports are about, if they are not about the first bounds. */
  readonly checkedWith?: Attempt;
  readonly rungs: Rung[];
  readonly divergence: Divergence | null;
  /** The plan whose budgets the divergence keeps to. One from a property's trace has none. */
  readonly boundedBy?: Plan;
}

export async function compare(
  patch: Patch,
  job: Bounds,
  { exactBounds, thorough }: Reach,
  limits: SharedLimits,
): Promise<Comparison> {
  const plans = await patch.plans({ ...job, outcomes: true });
  const changed = patch.changedIn(plans[0]);
  const skipsSteps = changed.length > 0 && !comparesEveryStep(plans[0]);
  const steps = new StepComparison(plans, changed, limits);
  if (!skipsSteps) await steps.begin();
  const sample = steps.divergence ? null : await sampleRuns(plans, changed, limits, skipsSteps);
  const first = { plans, changed, skipsSteps, steps, sample };

  const voters = new Voters(plans[0]);
  const widening = wideningTime(job, thorough, limits);
  const mayWiden = !exactBounds && !steps.divergence && !sample?.divergence;
  const wider = mayWiden ? await WiderBounds.of(patch, job, voters, limits) : undefined;

  // Where every step agrees, the checks would take long to tell little. They are left out if nobody asked for them.
  if (wider && steps.hasAgreed && !thorough && setsOnlyLimits(job)) await widening(() => wider.sample());
  const sampled = wider?.different;
  if (sampled?.divergence) {
    const there = await patch.plans({ ...job, ...sampled.bounds, outcomes: true });
    // On `tcp` the checks would seldom finish.
    if (comparesEveryStep(there[0]))
      return {
        ...first,
        attempts: wider?.attempts ?? [],
        reports: await widening(() => checkBoth(there, limits)),
        checkedWith: sampled,
        rungs: [],
        divergence: sampled.divergence,
        boundedBy: there[0],
      };
  }

  const reports = await checkBoth(plans, limits);
  await steps.finish();
  const withinBounds = steps.divergence ?? sample?.divergence;
  const here = withinBounds ?? divergenceInTraces(reports, patch.ruleSets);
  const changesOutcomes =
    [...outcomesOnlyIn(...reports), ...outcomesOnlyIn(reports[1], reports[0])].length > 0;
  const widened = here || changesOutcomes ? undefined : wider;
  if (widened) await widening(() => widened.sample().then(() => widened.search()));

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
    ...first,
    attempts: widened?.attempts ?? [],
    reports,
    rungs: beyond.rungs,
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
