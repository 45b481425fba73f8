// The entry point of a worker thread.
import type { Start } from '../../../spec/cluster/start.js';
import { InputError } from '../../text/input-error.js';
import type { Findings } from './findings.js';
import type { Job } from './job.js';
import { type Limits, passedLimit } from './limits.js';
import { type Plan, planOf } from './plan.js';
import { type Effort, searchWith } from './search-with-fallbacks.js';

/** Where things are in the memory that a task shares with the main thread. */
export const SHARED = { interrupt: 0, states: 1, transitions: 2, depth: 3, length: 4 } as const;

export interface Task {
  /** Of the job. A later one reads its rules afresh. */
  readonly serial: number;
  readonly job: Job;
  readonly start: Start;
  readonly effort?: Effort;
  readonly limits: Limits;
  readonly shared: Float64Array;
}

/** An error loses its class between threads, so bad input comes back as its message. */
export type Answer = Findings | { readonly badInput: string };

let current: { readonly serial: number; readonly plan: Plan } | undefined;

export default async function runTask({ serial, job, start, effort, limits, shared }: Task): Promise<Answer> {
  try {
    if (current?.serial !== serial) current = { serial, plan: await planOf(job) };
    return await searchWith(effort, current.plan, start, {
      maxStates: Number.POSITIVE_INFINITY,
      stopReason({ states, transitions, depth }) {
        shared.set([states, transitions, depth], SHARED.states);
        return shared[SHARED.interrupt] ? 'interrupt' : passedLimit(limits);
      },
    });
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}
