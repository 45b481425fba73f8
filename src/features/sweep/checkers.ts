import { availableParallelism } from 'node:os';
import { limitsOf } from '../../checker/limits/limits.js';
import { StuckError } from '../../checker/threads/activity.js';
import { WatchedPool } from '../../checker/threads/watched-pool.js';
import { validateJob } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import type { JobRequest } from './job-thread.js';
import type { Reply, Task } from './task.js';

/** A job that ran this long may have left much garbage, which would count against the next one's memory. */
const RETIRE_AFTER_MS = 3000;

/** What this machine gives to the jobs, all together. */
export interface Capacity {
  readonly workers?: number;
  /** In MB. */
  readonly maxMemory?: number;
}

type Thread = WatchedPool<JobRequest, Reply>;

/** Checks each job on a thread of its own. The caller keeps to `size` jobs at a time. */
export class Checkers {
  readonly size: number;
  private readonly maxMemory: number;
  private readonly idle: Thread[] = [];

  constructor(capacity: Capacity) {
    validateJob(capacity);
    this.size = capacity.workers ?? availableParallelism();
    // A search counts the memory of the whole process, so the limit is set before any job has taken some.
    this.maxMemory = limitsOf(capacity).memoryMb;
  }

  /** Aborting the signal ends the thread, and rejects. */
  async run({ job, rulesDigest }: Task, rulesFile: string | undefined, signal: AbortSignal): Promise<Reply> {
    const thread: Thread =
      this.idle.pop() ?? new WatchedPool(new URL('job-thread.js', import.meta.url), { maxThreads: 1 });
    const request = {
      job: { ...job, rules: rulesFile ?? job.rules, maxMemory: this.maxMemory },
      rulesDigest,
    };
    const began = performance.now();
    const { deadline } = limitsOf(job);
    let isReusable = false;
    try {
      const reply = await thread.run(request, () => Date.now() >= deadline, signal);
      isReusable = performance.now() - began < RETIRE_AFTER_MS && !ranOutOfMemory(reply);
      return reply;
    } catch (error) {
      if (error instanceof InputError) return { badInput: error.message };
      if (error instanceof StuckError) return { failure: error.message };
      throw error;
    } finally {
      if (isReusable) this.idle.push(thread);
      else await thread.destroy();
    }
  }

  /** Ends the idle threads. A later job starts a new one. */
  async release(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((thread) => thread.destroy()));
  }
}

export function ranOutOfMemory(reply: Reply): boolean {
  return 'answer' in reply && reply.answer.stoppedBy === 'max-memory';
}
