import { availableParallelism } from 'node:os';
import { limitsOf } from '../../checker/limits/limits.js';
import { StuckError } from '../../checker/threads/activity.js';
import { WatchedPool } from '../../checker/threads/watched-pool.js';
import { validateJob } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import type { JobRequest } from './job-thread.js';
import { digestName, digestsOf, type Reply, type Task, withRulesRenamed } from './task.js';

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

  /** `rulesFiles` has this machine's path for each digest. Aborting the signal ends the thread, and rejects. */
  async run(task: Task, rulesFiles: ReadonlyMap<string, string>, signal: AbortSignal): Promise<Reply> {
    const thread: Thread =
      this.idle.pop() ?? new WatchedPool(new URL('job-thread.js', import.meta.url), { maxThreads: 1 });
    const needed = digestsOf(task);
    const files = [...rulesFiles].filter(([digest]) => needed.includes(digest));
    const job = withRulesRenamed(
      task.job,
      new Map(files.map(([digest, path]) => [digestName(digest), path])),
    );
    const request = { job: { ...job, maxMemory: this.maxMemory }, files };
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
