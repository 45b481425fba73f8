// `--live`, as `replay`, `run`, `conform` and `recipe` take it.
import type { Argv, InferredOptionTypes } from 'yargs';
import { pathsIn } from '../features/flags/values.js';
import type { LiveOptions, MixedLiveOptions } from '../features/live/live-run.js';
import { InputError } from '../text/input-error.js';
import { single, toggle, valued } from './flags.js';
import { interruptible } from './long-run.js';
import { tell } from './output.js';
import { type RULES_FLAGS, rulesOf } from './rules-flags.js';

interface LiveFlags {
  readonly live?: boolean;
  readonly keep?: string;
  readonly jar?: string;
  readonly rules?: string;
}

/** For the commands whose servers may differ in their builds. */
export const MIXED_JAR_FLAGS = {
  'server-jars': valued('With --live, in place of --jar: a build for each server, in id order'),
  'next-jar': valued('With --live, the build that an upgrade restarts each server on'),
};

export function withLiveFlags<Flags>(yargs: Argv<Flags>) {
  return yargs
    .option('live', toggle('Use whole servers of the build that --jar names'))
    .option('keep', valued("With --live, keep each server's log and data in this new or empty folder"));
}

/** Undefined without `--live`. */
export function liveOptions(flags: LiveFlags): LiveOptions | undefined {
  const [jar, keep, rules] = (['jar', 'keep', 'rules'] as const).map((flag) => single(flag, flags[flag]));
  requireLiveFor(flags, ['keep']);
  if (!flags.live) return undefined;
  if (jar === undefined) throw new InputError('--live needs --jar, the build of ZooKeeper to start');
  return { jar, keep, rules };
}

/** The same, for a command that takes `MIXED_JAR_FLAGS`. */
export function mixedLiveOptions(
  flags: LiveFlags & Partial<InferredOptionTypes<typeof MIXED_JAR_FLAGS & typeof RULES_FLAGS>>,
): MixedLiveOptions | undefined {
  const serverJars = pathsIn('server-jars', flags['server-jars']);
  const nextJar = single('next-jar', flags['next-jar']);
  requireLiveFor(flags, ['keep', 'server-jars', 'next-jar']);
  if (!flags.live) return undefined;
  const [jar, keep] = [single('jar', flags.jar), single('keep', flags.keep)];
  return { jar, serverJars, nextJar, keep, ...rulesOf(flags) };
}

/** Every jar and rules file that the options name, none of which `--out` may overwrite. */
export function inputsOf(options: MixedLiveOptions = {}): string[] {
  const { jar, serverJars, nextJar, rules, serverRules, nextRules } = options;
  return [jar, serverJars, nextJar, rules, serverRules, nextRules]
    .flat()
    .filter((path) => typeof path === 'string');
}

export function requireLiveFor<Flags extends LiveFlags>(
  flags: Flags,
  names: readonly (keyof Flags & string)[],
): void {
  const stray = !flags.live && names.find((name) => flags[name] !== undefined);
  if (stray) throw new InputError(`--${stray} needs --live`);
}

/** Shows progress. Undefined if Ctrl-C stopped the work, once its servers are gone. */
export function liveRun<Options extends MixedLiveOptions, Result>(
  options: Options,
  work: (options: Options) => Promise<Result>,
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
