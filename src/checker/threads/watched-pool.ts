import { Piscina } from 'piscina';
import { InputError } from '../../text/input-error.js';
import { Activity, type Call, StuckError } from './activity.js';
import type { WatchedTask } from './watched-thread.js';

/** For one call of a rule. It is long because a garbage collection of a large heap may fall within the call. */
const PATIENCE_SECONDS = 10;
const PATIENCE_WHEN_OVERDUE_SECONDS = 2;

type Options = Pick<
  NonNullable<ConstructorParameters<typeof Piscina>[0]>,
  'maxThreads' | 'idleTimeout' | 'resourceLimits'
>;

/** Threads that may run a rules file. If the file ends a thread or never returns, the task fails and names it. */
export class WatchedPool<Task, Answer> {
  private readonly piscina: Piscina<WatchedTask<Task>, Answer>;

  /** The default export of `module` does a task. */
  constructor(module: URL, options: Options) {
    const filename = new URL('watched-thread.js', import.meta.url).href;
    this.piscina = new Piscina({ ...options, filename, workerData: module.href, minThreads: 1 });
    // A thread that dies with no task loses nothing, and is replaced.
    this.piscina.on('error', () => {});
  }

  /** `isOverdue` says whether the task should have stopped by now. Aborting the signal ends its thread. */
  async run(task: Task, isOverdue: () => boolean, signal?: AbortSignal): Promise<Answer> {
    const activity = new Activity();
    const ended = new AbortController();
    // Only an overdue load is timed, since the thread that made the task has already loaded the same file.
    const isTooLong = ({ isLoading, seconds }: Call): boolean =>
      isLoading
        ? isOverdue() && seconds >= PATIENCE_SECONDS
        : seconds >= (isOverdue() ? PATIENCE_WHEN_OVERDUE_SECONDS : PATIENCE_SECONDS);
    const stuck = activity.untilStuck(isTooLong, ended.signal).then((message) => {
      throw new StuckError(message);
    });
    try {
      return await Promise.race([stuck, this.piscina.run({ task, memory: activity.memory }, { signal })]);
    } catch (error) {
      throw activity.escape === undefined ? error : new InputError(activity.escape);
    } finally {
      ended.abort();
    }
  }

  /** Also ends a thread that is stuck. */
  destroy(): Promise<void> {
    return this.piscina.destroy();
  }
}
