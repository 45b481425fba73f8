import { type Limits, limitsOf, passedLimit, usedMemoryMb } from '../../checker/limits/limits.js';
import type { Report } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import { Pacer } from '../../engine/pacer.js';
import type { CheckOptions, Job, Progress } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { checkPlan } from '../check/check.js';

/** A check refuses a time limit of 0. With this one it stops at its first look at the clock. */
const LEAST_SECONDS = 0.001;

/** Thrown when a limit is passed, to end the comparison of steps wherever it is. */
export class Stopped extends Error {
  constructor(readonly by: Stop) {
    super(`stopped by ${by}`);
  }
}

/** The limits of one diff, which its two checks and its own searches draw on in turn. */
export class SharedLimits {
  private limits: Limits;
  private readonly began = performance.now();
  private readonly pacer = new Pacer(() => false);
  private states = 0;
  /** Work that runs inside `paced` calls this now and then. It throws when the work is due for a pause. */
  readonly poll = this.pacer.poll;

  constructor(
    private readonly job: Job,
    private readonly options: CheckOptions,
  ) {
    this.limits = limitsOf(job);
  }

  get statesLeft(): number {
    return (this.job.maxStates ?? Number.POSITIVE_INFINITY) - this.states;
  }

  get secondsLeft(): number {
    return (this.limits.deadline - Date.now()) / 1000;
  }

  /** The limit that has been passed, if any has. */
  get stopReason(): Stop | null {
    if (this.options.signal?.aborted) return 'interrupt';
    return this.statesLeft <= 0 ? 'max-states' : passedLimit(this.limits);
  }

  /** Lets timers and signals in. False once a limit has been passed. */
  async mayGoOn(): Promise<boolean> {
    await this.pacer.rest();
    return this.stopReason === null;
  }

  /** Gives a part of the work a time limit of its own. */
  async within<Result>(seconds: number, work: () => Promise<Result>): Promise<Result> {
    const whole = this.limits;
    this.limits = { ...whole, deadline: Math.min(whole.deadline, Date.now() + seconds * 1000) };
    try {
      return await work();
    } finally {
      this.limits = whole;
    }
  }

  /** For the first of several parts. It may take twice its share, since most parts need less than theirs. */
  withinShare<Result>(parts: number, work: () => Promise<Result>): Promise<Result> {
    return this.within((2 * this.secondsLeft) / (parts + 1), work);
  }

  spend(states: number): void {
    this.states += states;
  }

  /** Runs the work again after each pause until it ends, so the work must memoise what it has done. */
  async paced<Result>(work: () => Result): Promise<Result> {
    let result: Result | undefined;
    const attempt = (): void => {
      this.poll();
      result = work();
    };
    while (!this.pacer.attempt(attempt)) {
      await this.pacer.rest();
      this.requireWithinLimits();
    }
    return result as Result;
  }

  /** Reports progress, and throws if a limit is passed. `running` counts states not yet passed to `spend`. */
  requireWithinLimits(running = 0): void {
    this.report({ states: running, transitions: 0, depth: 0, startStates: 0 });
    const stop = this.options.signal?.aborted ? 'interrupt' : passedLimit(this.limits);
    if (stop) throw new Stopped(stop);
  }

  /** Runs a check with this share of the time and states that are left. Its report states the user's limits. */
  async check(plan: Plan, share: number): Promise<Report> {
    const { maxSeconds, maxStates, maxMemory } = this.job;
    const seconds = share * this.secondsLeft;
    const job = {
      ...plan.job,
      maxSeconds: Number.isFinite(seconds) ? Math.max(LEAST_SECONDS, seconds) : undefined,
      maxStates: maxStates && Math.max(1, Math.floor(share * this.statesLeft)),
    };
    const report = await checkPlan(
      { ...plan, job },
      { signal: this.options.signal, onProgress: (progress) => this.report(progress) },
    );
    this.spend(report.stats.states);
    const stated = { seconds: maxSeconds, states: maxStates, memoryMb: maxMemory };
    return { ...report, config: { ...report.config, limits: stated } };
  }

  private report(progress: Omit<Progress, 'seconds' | 'memoryMb'>): void {
    this.options.onProgress?.({
      ...progress,
      states: this.states + progress.states,
      seconds: (performance.now() - this.began) / 1000,
      memoryMb: usedMemoryMb(),
    });
  }
}
