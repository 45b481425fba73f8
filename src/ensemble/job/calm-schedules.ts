// Which calm schedules `recovers` follows, and in which searches.
// docs/internals/reductions.md has the argument.
import { isMix } from '../../../spec/releases/mix.js';
import { hasOneStart } from './job.js';
import type { Plan } from './plan.js';

/** Servers are served in the order of their ids, or of their zxids at the start, or in every fair order. */
export type CalmSchedule = 'id' | 'rank' | 'all';

/** The schedule by id needs a search for each order of the zxids, and five voters have 541. */
const MOST_VOTERS_BY_ID = 4;

/** Every schedule that the job follows. */
export function schedulesOf(plan: Plan): readonly CalmSchedule[] {
  return sharesRecovery(plan) ? [...ownSchedulesOf(plan), 'rank'] : ownSchedulesOf(plan);
}

/** The schedules that are followed in each start state's own search. */
export function ownSchedulesOf(plan: Plan): readonly CalmSchedule[] {
  if (plan.onlySchedule) return [plan.onlySchedule];
  if (!plan.checksRecovery) return [];
  // The schedule by id is among all, but its failures are the easiest to read and to replay.
  if (plan.job.schedules === 'all') return ['id', 'all'];
  if (!sharesRecovery(plan)) return goesByRank(plan) ? ['id', 'rank'] : ['id'];
  return plan.first.conditions.ensemble.voters.length <= MOST_VOTERS_BY_ID ? ['id'] : [];
}

/** Whether the schedule by rank is followed in searches that many start states share. */
export function sharesRecovery(plan: Plan): boolean {
  const { checksRecovery, job, budgets, ruleSet } = plan;
  return (
    checksRecovery &&
    goesByRank(plan) &&
    job.schedules !== 'all' &&
    !hasOneStart(job) &&
    !isMix(ruleSet) &&
    !plan.first.conditions.ensemble.oracle &&
    Object.values(budgets).every((budget) => budget === 0) &&
    [...ruleSet.opaque].every((rule) => rule === 'totalOrderPredicate')
  );
}

/** An upgrade begins with equal zxids, where the ranks are the ids. */
function goesByRank({ reductions, first }: Plan): boolean {
  return !first.conditions.upgrade && reductions.has('shared-recovery') && reductions.has('grouping');
}
