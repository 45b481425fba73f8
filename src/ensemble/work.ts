import type { Start } from '../../spec/cluster/start.js';
import type { Control } from '../checker/limits/control.js';
import type { Plan } from './job/plan.js';
import type { Findings } from './search/findings.js';
import { planOfStage, type Stage } from './search/stage.js';
import { type Effort, searchWith } from './search-with-fallbacks.js';
import { SharedSearch } from './shared-search.js';

/** What one thread does at a time: a start state's own search, or one of `recovers` that many share. */
export type Work =
  | { readonly start: Start; readonly effort?: Effort; readonly stage?: Stage }
  | { readonly sharing: readonly Start[] };

export function doWork(work: Work, plan: Plan, control: Control): Promise<Findings> {
  return 'sharing' in work
    ? new SharedSearch(plan, work.sharing, control).run()
    : searchWith(work.effort, work.stage ? planOfStage(plan, work.stage) : plan, work.start, control);
}
