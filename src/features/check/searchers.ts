import { setTimeout } from 'node:timers/promises';
import { addCounts, type Counts } from '../../checker/limits/control.js';
import { type Limits, limitsOf, passedLimit } from '../../checker/limits/limits.js';
import { type Kind, TimeLeft } from '../../checker/limits/time-left.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { addAll, type Findings, noFindings } from '../../ensemble/search/findings.js';
import { doWork, type Work } from '../../ensemble/work.js';
import { InputError } from '../../text/input-error.js';
import { controlOf, countsIn, type Gauge, interrupt, newGauge, witnessedIn } from './gauge.js';
import { ThreadPool, threadsFor } from './thread-pool.js';

/** A thread takes about this long to start, so a shorter job is done without. */
const THREADS_AFTER_MS = 300;

let jobs = 0;

/** Runs searches on this thread, and on others too once the job has proved long. */
export class Searchers {
  readonly timeLeft: TimeLeft;
  private readonly limits: Limits;
  private readonly threads: number;
  private readonly serial = ++jobs;
  private readonly began = performance.now();
  private readonly running = new Map<Promise<unknown>, { kind: Kind; gauge: Gauge; began: number }>();
  private readonly shown = new Set<string>();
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
    this.timeLeft = new TimeLeft(this.threads + 1);
    this.pool = ThreadPool.takeSpare(this.threads);
    signal?.addEventListener('abort', this.interruptThreads);
  }

  get hasThreads(): boolean {
    return this.threads > 0;
  }

  get counts(): Counts {
    return [...this.running.values()].reduce(
      (sum, { gauge }) => addCounts(sum, countsIn(gauge)),
      this.finished,
    );
  }

  /** The properties that some search has a witness for, whether or not it has finished. */
  get witnessed(): ReadonlySet<string> {
    return new Set([
      ...this.shown,
      ...[...this.running.values()].flatMap(({ gauge }) => witnessedIn(gauge, this.plan)),
    ]);
  }

  get secondsLeft(): number | undefined {
    return this.timeLeft.seconds(
      [...this.running.values()].map(({ kind, gauge, began }) => ({
        kind,
        seconds: secondsSince(began),
        shareDone: countsIn(gauge).shareDone,
      })),
    );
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

  run(work: Work): Promise<Findings> {
    const gauge = newGauge(this.plan);
    const began = performance.now();
    const kind = 'sharing' in work ? 'shared' : 'own';
    const isHere = !this.isBusyHere;
    this.isBusyHere = true;
    const findings = isHere ? this.runHere(work, gauge) : this.runInThread(work, gauge);
    const end = (found?: Findings): void => {
      this.running.delete(ended);
      if (isHere) this.isBusyHere = false;
      if (!found) return;
      this.finished = addCounts(this.finished, found);
      addAll(this.shown, found.witnesses.keys());
      this.timeLeft.noteFinished(kind, secondsSince(began));
    };
    const ended: Promise<void> = findings.then(end, () => end());
    this.running.set(ended, { kind, gauge, began });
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
    for (const { gauge } of this.running.values()) interrupt(gauge);
  };

  private runHere(work: Work, gauge: Gauge): Promise<Findings> {
    const { plan } = this;
    const maxStates = (plan.job.maxStates ?? Number.POSITIVE_INFINITY) - this.finished.states;
    return doWork(
      work,
      plan,
      controlOf(gauge, plan, maxStates, () => this.stopReason()),
    );
  }

  private async runInThread(work: Work, gauge: Gauge): Promise<Findings> {
    const { serial, plan, limits } = this;
    this.pool ??= new ThreadPool(this.threads);
    const answer = await this.pool.run({ serial, job: plan.job, work, limits, gauge });
    if ('badInput' in answer) throw new InputError(answer.badInput);
    return answer;
  }
}

function secondsSince(began: number): number {
  return (performance.now() - began) / 1000;
}
