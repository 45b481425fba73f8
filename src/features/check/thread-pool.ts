import { availableParallelism } from 'node:os';
import type { WatchedPool } from '../../checker/threads/watched-pool.js';
import type { Job } from '../../ensemble/job/job.js';
import { isInterrupted } from './gauge.js';
import type { Answer, Task } from './search-thread.js';

/** Steps of the spec make much short-lived garbage, which a roomy young generation never has to copy. */
const YOUNG_GENERATION_MB = 192;
/** A thread needs seconds to compile the search, so it is worth keeping for a job that follows at once. */
const KEPT_FOR_MS = 1000;

/** Besides the main one. Where a limit on states or a violation stops a job must not depend on which thread is quicker. */
export function threadsFor({ workers = availableParallelism(), maxStates, stopAtViolation }: Job): number {
  return maxStates !== undefined || stopAtViolation ? 0 : workers - 1;
}

/** For a job that is sure to be long, and has other work to do first. It may not be valid yet. */
export function startThreadsFor(job: Job): void {
  const size = threadsFor(job);
  if (Number.isSafeInteger(size) && size > 0) new ThreadPool(size).leave();
}

/** The threads of one job at a time. Idle ones keep no process alive. */
export class ThreadPool {
  private static spare: ThreadPool | undefined;
  private readonly threads: Promise<WatchedPool<Task, Answer>>;
  private expiry: NodeJS.Timeout | undefined;

  constructor(private readonly size: number) {
    this.threads = import('../../checker/threads/watched-pool.js').then(
      ({ WatchedPool }) =>
        new WatchedPool(new URL('search-thread.js', import.meta.url), {
          maxThreads: size,
          idleTimeout: Number.POSITIVE_INFINITY,
          resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
        }),
    );
  }

  /** The pool that a job has just left, if it is of this size. */
  static takeSpare(size: number): ThreadPool | undefined {
    const { spare } = ThreadPool;
    if (spare?.size !== size) return undefined;
    clearTimeout(spare.expiry);
    ThreadPool.spare = undefined;
    return spare;
  }

  async run(task: Task): Promise<Answer> {
    const isOverdue = (): boolean => isInterrupted(task.gauge) || Date.now() >= task.limits.deadline;
    return (await this.threads).run(task, isOverdue);
  }

  /** For a pool with no task left. */
  leave(): void {
    ThreadPool.spare = this;
    this.expiry = setTimeout(() => void this.destroy(), KEPT_FOR_MS).unref();
  }

  async destroy(): Promise<void> {
    if (ThreadPool.spare === this) ThreadPool.spare = undefined;
    await (await this.threads).destroy();
  }
}
