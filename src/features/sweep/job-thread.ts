// The entry point of a thread that checks whole jobs.

import type { Job } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { check } from '../check/check.js';
import { loadRules } from '../rules/load-rules.js';
import { answerOf } from './answer.js';
import type { Reply } from './task.js';

export interface JobRequest {
  readonly job: Job;
  /** What the job's rules file must hash to. */
  readonly rulesDigest?: string;
}

export default async function runJob({ job, rulesDigest }: JobRequest): Promise<Reply> {
  // `check` reads the file afresh, and its answer will be filed under the digest.
  const requireSameRules = async (): Promise<void> => {
    if (job.rules && rulesDigest && (await loadRules(job.rules)).digest !== rulesDigest)
      throw new InputError(`${job.rules}: it has changed since it was first read; start again`);
  };
  try {
    await requireSameRules();
    const report = await check({ ...job, workers: 1 });
    await requireSameRules();
    return { answer: answerOf(report) };
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}
