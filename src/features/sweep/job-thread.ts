// The entry point of a thread that checks whole jobs.

import type { Job } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { check } from '../check/check.js';
import { loadRules } from '../rules/load-rules.js';
import { answerOf } from './answer.js';
import type { Reply } from './task.js';

export interface JobRequest {
  readonly job: Job;
  /** The job's rules files, and what each must hash to. */
  readonly files: readonly (readonly [digest: string, path: string])[];
}

export default async function runJob({ job, files }: JobRequest): Promise<Reply> {
  // `check` reads the files afresh, and its answer will be filed under their digests.
  const requireSameRules = async (): Promise<void> => {
    for (const [digest, path] of files)
      if ((await loadRules(path)).digest !== digest)
        throw new InputError(`${path}: it has changed since it was first read; start again`);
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
