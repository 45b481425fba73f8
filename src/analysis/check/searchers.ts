import { setTimeout } from 'node:timers/promises';
import type { Start } from '../../../spec/cluster/start.js';
import { InputError } from '../../text/input-error.js';
import type { Stop } from '../../trace/report-schema.js';
import { addCounts, type Counts, type Findings, noFindings } from './findings.js';
import { type Limits, limitsOf, passedLimit } from './limits.js';
import type { Plan } from './plan.js';
import { SHARED } from './search-thread.js';
import { type Effort, searchWith } from './search-with-fallbacks.js';
import { ThreadPool, threadsFor } from './thread-pool.js';

/** A thread takes about this long to start, so a shorter job is done without. */
const THREADS_AFTER_MS = 300;

let jobs = 0;

/** Runs searches on this thread, and on others too once the job has proved long. */
export class Searchers {
  private readonly limits: Limits;
  private readonly threads: number;
  private readonly serial = ++jobs;
  private readonly began = performance.now();
  /** Each running search, with the memory through which it is watched. */
  private readonly running = new Map<Promise<unknown>, Float64Array>();
  private finished: Counts = noFindings();
  private isBusyHere = false;
  private isClosed = false;
  private pool: ThreadPool | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly signal?: AbortSignal,
  ) {
    this.limits = limitsOf(plan.job);
    this.threads = threadsFor(plan.job);
    this.pool = ThreadPool.takeSpare(this.threads);
    signal?.addEventListener('abort', this.interruptThreads);
  }

  get counts(): Counts {
    return [...this.running.values()].reduce((sum, shared) => {
      const [states, transitions, depth] = shared.subarray(SHARED.states);
      return addCounts(sum, { states, transitions, depth, startStates: 0, searches: 0 });
    }, this.finished);
  }

  stopReason(): Stop | null {
    return this.signal?.aborted || this.isClosed ? 'interrupt' : passedLimit(this.limits);
  }

  /** Resolves when `run` may be called. */
  async haveRoom(): Promise<void> {
    while (this.isBusyHere) {
      const wait = this.pool ? 0 : this.began + THREADS_AFTER_MS - performance.now();
      const hasThread = this.running.size <= this.threads;
      if (hasThread && wait <= 0) return;
      await Promise.race([
        ...this.running.keys(),
        ...(hasThread ? [setTimeout(wait, null, { ref: false })] : []),
      ]);
    }
  }

  run(start: Start, effort?: Effort): Promise<Findings> {
    const shared = new Float64Array(new SharedArrayBuffer(SHARED.length * Float64Array.BYTES_PER_ELEMENT));
    const isHere = !this.isBusyHere;
    this.isBusyHere = true;
    const findings = isHere ? this.runHere(start, shared, effort) : this.runInThread(start, shared, effort);
    const end = (counts?: Counts): void => {
      this.running.delete(ended);
      if (isHere) this.isBusyHere = false;
      if (counts) this.finished = addCounts(this.finished, counts);
    };
    const ended: Promise<void> = findings.then(end, () => end());
    this.running.set(ended, shared);
    return findings;
  }

  async close(): Promise<void> {
    const endedWell = this.running.size === 0 && !this.stopReason();
    this.isClosed = true;
    this.signal?.removeEventListener('abort', this.interruptThreads);
    if (endedWell) this.pool?.leave();
    else await this.pool?.destroy();
  }

  private readonly interruptThreads = (): void => {
    for (const shared of this.running.values()) shared[SHARED.interrupt] = 1;
  };

  private runHere(start: Start, shared: Float64Array, effort?: Effort): Promise<Findings> {
    return searchWith(effort, this.plan, start, {
      maxStates: (this.plan.job.maxStates ?? Number.POSITIVE_INFINITY) - this.finished.states,
      stopReason: ({ states, transitions, depth }) => {
        shared.set([states, transitions, depth], SHARED.states);
        return this.stopReason();
      },
    });
  }

  private async runInThread(start: Start, shared: Float64Array, effort?: Effort): Promise<Findings> {
    this.pool ??= new ThreadPool(this.threads);
    const answer = await this.pool.run({
      serial: this.serial,
      job: this.plan.job,
      start,
      effort,
      limits: this.limits,
      shared,
    });
    if ('badInput' in answer) throw new InputError(answer.badInput);
    return answer;
  }
}
