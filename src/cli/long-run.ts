import type { CheckOptions } from '../ensemble/job/job.js';
import { ProgressLines } from './progress.js';

/** Shows progress, and lets Ctrl-C end the work with a partial result. A second Ctrl-C ends the process. */
export async function longRun<Result>(
  work: (options: Required<CheckOptions>) => Promise<Result>,
): Promise<Result> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  const lines = new ProgressLines(process.stderr);
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await work({ signal: interrupt.signal, onProgress: (progress) => lines.show(progress) });
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
    lines.clear();
  }
}
