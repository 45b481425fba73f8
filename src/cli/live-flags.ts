// `--live`, as `replay`, `run`, `conform` and `recipe` take it.
import type { Argv } from 'yargs';
import type { LiveOptions } from '../features/live/live-run.js';
import { InputError } from '../text/input-error.js';
import { single, toggle, valued } from './flags.js';
import { interruptible } from './long-run.js';
import { tell } from './output.js';

interface LiveFlags {
  readonly live?: boolean;
  readonly keep?: string;
  readonly jar?: string;
  readonly rules?: string;
}

export function withLiveFlags<Flags>(yargs: Argv<Flags>) {
  return yargs
    .option('live', toggle('Use whole servers of the build that --jar names'))
    .option('keep', valued("With --live, keep each server's log and data in this new or empty folder"));
}

/** Undefined without `--live`. */
export function liveOptions(flags: LiveFlags): LiveOptions | undefined {
  const [jar, keep, rules] = (['jar', 'keep', 'rules'] as const).map((flag) => single(flag, flags[flag]));
  if (!flags.live && keep !== undefined) throw new InputError('--keep needs --live');
  if (!flags.live) return undefined;
  if (jar === undefined) throw new InputError('--live needs --jar, the build of ZooKeeper to start');
  return { jar, keep, rules };
}

/** Shows progress. Undefined if Ctrl-C stopped the work, once its servers are gone. */
export function liveRun<Result>(
  options: LiveOptions,
  work: (options: LiveOptions) => Promise<Result>,
): Promise<Result | undefined> {
  return interruptible(async (signal, lines) => {
    const onProgress: LiveOptions['onProgress'] = ({ steps, seconds }) =>
      lines.showStatus(seconds, `${Math.round(seconds)} s, ${steps} steps on real servers`);
    try {
      return await work({ ...options, signal, onProgress });
    } catch (error) {
      if (!signal.aborted) throw error;
      tell('flecheck: interrupted, so there is no answer');
      return undefined;
    }
  });
}
