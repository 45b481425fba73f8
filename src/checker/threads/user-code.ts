// A rules file can do more than throw: it can loop, exit, or fail after it has loaded. This module knows which
// of a user's code this thread runs, so that whoever owns the thread can name the file.
import type { Activity } from './activity.js';
import { describeThrown, placeOf } from './describe.js';

const OWN_CODE = new URL('../../..', import.meta.url).href;

const files = new Set<string>();
let running: string | undefined;
let activityOfThread: (() => Activity) | undefined;

/** For the owner of this thread. `activity` is first called when a rules file is loaded. */
export function reportUserCodeTo(activity: () => Activity): void {
  activityOfThread = activity;
}

/** Runs a file's top level, or the function that it gave to `defineRules`. */
export function loading<Result>(file: string, work: () => Result): Result {
  files.add(file);
  return calling(`${file}: the code that loads it`, work, true);
}

/** `what` names the file and the function. A call within another counts as part of the outer one. */
export function calling<Result>(what: string, work: () => Result, isLoading = false): Result {
  if (running !== undefined) return work();
  const activity = activityOfThread?.();
  running = what;
  activity?.enter(what, isLoading);
  try {
    return work();
  } finally {
    activity?.leave();
    running = undefined;
  }
}

/** The message for an exit that flecheck did not ask for, if a rules file can have caused it. */
export function blameExit(): string | undefined {
  if (files.size === 0) return undefined;
  return `${running ?? `${anyFile()}: code that it left running`} called process.exit`;
}

/** The message for an error that nobody caught, unless it is flecheck's own. */
export function blameUncaught(error: unknown): string | undefined {
  const place = [...files].map((file) => placeOf(file, error)).find((found) => !files.has(found));
  const isOwn = error instanceof Error && error.stack?.includes(OWN_CODE);
  if (place === undefined && (isOwn || files.size === 0)) return undefined;
  return `${place ?? anyFile()}: code that it left running failed with ${describeThrown(error)}`;
}

/** The stack of a late error seldom says where the work began. */
function anyFile(): string {
  return [...files].join(' or ');
}
