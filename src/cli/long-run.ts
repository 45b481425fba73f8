import type { CheckOptions } from '../ensemble/job/job.js';
import { ProgressLines } from './progress.js';

/** Shows a search's progress, and lets Ctrl-C end it with a partial result. */
export function longRun<Result>(work: (options: Required<CheckOptions>) => Promise<Result>): Promise<Result> {
  return interruptible((signal, lines) => work({ signal, onProgress: (progress) => lines.show(progress) }));
}

/** Ctrl-C aborts the signal. A second Ctrl-C ends the process. */
export async function interruptible<Result>(
  work: (signal: AbortSignal, lines: ProgressLines) => Promise<Result>,
): Promise<Result> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  const lines = new ProgressLines(process.stderr);
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await work(interrupt.signal, lines);
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
    lines.clear();
  }
}
