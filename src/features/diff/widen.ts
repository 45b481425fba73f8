import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { WiderStep } from '../../documents/diff-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { type Bounds, flagsText, type NamedBounds, openIn, type Voters } from './bounds.js';
import type { Divergence, Pair } from './divergence.js';
import type { Patch } from './patch.js';
import { type Sample, sampleRuns } from './sampled-runs.js';
import type { SharedLimits } from './shared-limits.js';
import { comparesEveryStep, StepComparison } from './step-comparison.js';
import { type Widening, wideningsFor } from './widenings.js';

/** One step of the widening, and what has come of it so far. */
export interface Attempt extends NamedBounds {
  readonly plans: Pair<Plan>;
  readonly changed: readonly RuleName[];
  result: WiderStep['result'];
  sample?: Sample;
  /** By its search. */
  disputed?: ReadonlySet<RuleName>;
  divergence?: Divergence | null;
}

/** Tries wider bounds until one shows a difference. */
export class WiderBounds {
  private constructor(
    readonly attempts: readonly Attempt[],
    private readonly limits: SharedLimits,
  ) {}

  static async of(patch: Patch, job: Bounds, voters: Voters, limits: SharedLimits): Promise<WiderBounds> {
    return new WiderBounds(await attemptsFor(patch, job, voters), limits);
  }

  get different(): Attempt | undefined {
    return this.attempts.find(({ divergence }) => divergence);
  }

  /** Random runs go through every step first, because they find most differences at once. */
  async sample(): Promise<void> {
    for (const attempt of this.attempts.filter(({ result }) => result === 'not-tried')) {
      if (this.different || this.limits.stopReason) return;
      const { plans, changed } = attempt;
      const isProvable = comparesEveryStep(plans[0]);
      attempt.sample = await sampleRuns(plans, changed, this.limits, !isProvable);
      attempt.result = isProvable ? 'unfinished' : 'sampled';
      noteDivergence(attempt, attempt.sample.divergence);
    }
  }

  /** Compares every step wherever the random runs agreed. */
  async search(): Promise<void> {
    const { limits } = this;
    const provable = this.attempts.filter(({ result }) => result === 'unfinished');
    for (const [at, attempt] of provable.entries()) {
      if (this.different || limits.stopReason) return;
      const steps = new StepComparison(attempt.plans, attempt.changed, limits);
      await limits.withinShare(provable.length - at, async () => {
        await steps.begin();
        await steps.finish();
      });
      attempt.disputed = steps.disputed;
      if (!steps.stoppedBy) attempt.result = 'same';
      noteDivergence(attempt, steps.divergence);
    }
  }
}

export function widerStepOf({ name, bounds, result }: Attempt): WiderStep {
  return { name, flags: flagsText(bounds), bounds: { ...bounds }, result };
}

function noteDivergence(attempt: Attempt, divergence: Divergence | null): void {
  attempt.divergence = divergence;
  if (divergence) attempt.result = 'different';
}

async function attemptsFor(patch: Patch, job: Bounds, voters: Voters): Promise<Attempt[]> {
  const isLikely = ({ bearsOn }: Widening): boolean => patch.changed.some((rule) => bearsOn.includes(rule));
  const all = wideningsFor(voters);
  const attempts: Attempt[] = [];
  for (const { name, widens, beside } of [
    ...all.filter(isLikely),
    ...all.filter((widening) => !isLikely(widening) && !widening.isSpecial),
  ]) {
    if (Object.keys(openIn(job, widens)).length < Object.keys(widens).length) continue;
    const bounds = { ...widens, ...openIn(job, beside) };
    // Steps are compared whatever the properties, and some of those fit only the user's own bounds.
    const plans = await patch.plansIfAny({ ...job, ...bounds, properties: undefined, schedules: undefined });
    const changed = plans ? patch.changedIn(plans[0]) : [];
    if (plans && changed.length > 0) attempts.push({ name, bounds, plans, changed, result: 'not-tried' });
  }
  return attempts;
}
