// An upgrade is searched one stage at a time: from a restart until the ensemble is at rest again.
import type { Budgets } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { Plan } from '../job/plan.js';
import type { Findings, Witness } from './findings.js';

export interface Stage {
  /** What the stages before it have left. */
  readonly budgets: Budgets;
  /** Another stage that differs only in zxids has `recovers` checked in every state. */
  readonly recoversAtEnds: boolean;
}

/** One election of five voters takes as long, with `recovers`, as a whole upgrade of four does. */
const MOST_VOTERS_IN_FULL = 4;

export function sharesCalmRuns({ checksRecovery, reductions, job }: Plan): boolean {
  return checksRecovery && reductions.has('shared-recovery') && job.schedules !== 'all';
}

/** Whether, of the stages that differ only in zxids, just one has `recovers` checked in every state. */
export function checksOneOfAlikeStages(plan: Plan): boolean {
  return sharesCalmRuns(plan) && plan.first.conditions.ensemble.voters.length > MOST_VOTERS_IN_FULL;
}

/** A calm run depends on nothing but the servers that it begins with, so what one stage learns holds for all. */
const calmRunsByPlan = new WeakMap<Plan, Map<string, unknown>>();

export function planOfStage(plan: Plan, { budgets, recoversAtEnds }: Stage): Plan {
  // A write that an earlier stage proposed may still be on its way, and that reduction needs none to be.
  const reductions = new Set(plan.reductions);
  if (plan.budgets.writes > 0) reductions.delete('handshake-order');
  const keptCalmRuns = calmRunsByPlan.get(plan) ?? new Map();
  calmRunsByPlan.set(plan, keptCalmRuns);
  return { ...plan, budgets, recoversAtEnds, reductions, ...(sharesCalmRuns(plan) && { keptCalmRuns }) };
}

/** A stage's witnesses as runs of the whole upgrade, in which the earlier stages are steps like any other. */
export function fromTheBeginning(findings: Findings, origin: Start): Findings {
  const whole = (witness: Witness): Witness => {
    const earlier = witness.start.prefix.slice(origin.prefix.length);
    return earlier.length === 0
      ? witness
      : { ...witness, start: origin, actions: [...earlier, ...witness.actions] };
  };
  return {
    ...findings,
    witnesses: new Map([...findings.witnesses].map(([name, witness]) => [name, whole(witness)])),
    violations: new Map(
      [...findings.violations].map(([key, { cause, witness }]) => [key, { cause, witness: whole(witness) }]),
    ),
  };
}
