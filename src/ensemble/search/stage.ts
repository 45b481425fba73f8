// An upgrade is searched one stage at a time: from a restart until the ensemble is at rest again.

import { type Budgets, makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { Plan } from '../job/plan.js';
import { renameOutcomes } from '../model/outcomes.js';
import { canGroupStages, type Rename, renamed } from '../reductions/stage-grouping.js';
import { StrictOrderTest } from '../reductions/strict-order.js';
import { type Findings, noFindings, type Witness } from './findings.js';
import { renamedWins } from './leader-traces.js';
import { keysAfter, type Rest } from './rests.js';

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

/** No stage can stand for another's calm runs, in which ids break the ties that a sync has made. */
function groupsStages(plan: Plan): boolean {
  return (!plan.checksRecovery || checksOneOfAlikeStages(plan)) && canGroupStages(plan);
}

/** A calm run depends on nothing but the servers that it begins with, so what one stage learns holds for all. */
const keptByPlan = new WeakMap<Plan, Pick<Plan, 'keptCalmRuns' | 'keptOrderTest'>>();

export function planOfStage(plan: Plan, { budgets, recoversAtEnds }: Stage): Plan {
  // A write that an earlier stage proposed may still be on its way, and that reduction needs none to be.
  const reductions = new Set(plan.reductions);
  const hasWrite = plan.budgets.writes > 0 || plan.first.prefix.some(({ action }) => action === 'write');
  if (hasWrite) reductions.delete('handshake-order');
  if (!groupsStages(plan)) reductions.delete('grouping');
  const kept = keptByPlan.get(plan) ?? {
    keptCalmRuns: new Map(),
    keptOrderTest: new StrictOrderTest(makeSetup(plan.first.conditions, plan.ruleSet)),
  };
  keptByPlan.set(plan, kept);
  return { ...plan, budgets, recoversAtEnds, reductions, ...(sharesCalmRuns(plan) && kept) };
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

/** What the search of one stage says of another that runs alike, and begins at `start`. */
export function renamedStage(
  findings: Findings,
  rename: Rename,
  start: Start,
  setup: Setup,
  plan: Plan,
): Findings {
  const renamedRest = (rest: Rest): Rest => {
    const { resting, budgetsLeft } = rest;
    const servers = resting && renamed(resting.servers, rename).toSorted((a, b) => a.id - b.id);
    const own = servers && { servers, history: resting.history };
    return {
      budgetsLeft,
      resting: own,
      keys: own ? keysAfter({ ...own, setup }, budgetsLeft, plan) : rest.keys,
      // Most of these states have been reached before, and nobody asks for their steps.
      get actions() {
        return renamed(rest.actions, rename);
      },
    };
  };
  return {
    ...noFindings(),
    used: new Set(['grouping']),
    outcomes: new Set(renameOutcomes(findings.outcomes, setup.ids, rename)),
    established: new Set([...findings.established].map(rename)),
    witnesses: renamedWins(findings.witnesses, start, rename, plan),
    rests: findings.rests?.map(renamedRest),
  };
}
