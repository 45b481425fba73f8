// The entry point of a worker thread.

import { type Limits, passedLimit } from '../../checker/limits/limits.js';
import type { Job } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { doWork, type Work } from '../../ensemble/work.js';
import { InputError } from '../../text/input-error.js';
import { controlOf, type Gauge } from './gauge.js';
import { planOf } from './plan-of.js';

export interface Task {
  /** Of the job. A later one reads its rules afresh. */
  readonly serial: number;
  readonly job: Job;
  readonly work: Work;
  readonly limits: Limits;
  readonly gauge: Gauge;
}

/** An error loses its class between threads, so bad input comes back as its message. */
export type Answer = Findings | { readonly badInput: string };

let current: { readonly serial: number; readonly plan: Plan } | undefined;

export default async function runTask({ serial, job, work, limits, gauge }: Task): Promise<Answer> {
  try {
    if (current?.serial !== serial) current = { serial, plan: await planOf(job) };
    const { plan } = current;
    return await doWork(
      work,
      plan,
      controlOf(gauge, plan, Number.POSITIVE_INFINITY, () => passedLimit(limits)),
    );
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}
