import type { CheckOptions, Progress } from '../analysis/check/job.js';

const QUIET_SECONDS = 1;

/** Shows progress on a terminal, and lets Ctrl-C end the work with a partial result. A second one kills it. */
export async function longRun<Result>(work: (options: CheckOptions) => Promise<Result>): Promise<Result> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  const { stderr } = process;
  const rewrite = (line: string): void =>
    void stderr.write(`\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}`);
  const show = (progress: Progress): void => {
    if (progress.seconds >= QUIET_SECONDS) rewrite(progressText(progress));
  };
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await work({ signal: interrupt.signal, onProgress: stderr.isTTY ? show : undefined });
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
    if (stderr.isTTY) rewrite('');
  }
}

function progressText({ states, seconds, depth, memoryMb, startStates }: Progress): string {
  const whole = (value: number): string => Math.round(value).toLocaleString('en');
  const done = startStates > 0 ? `, ${whole(startStates)} start states done` : '';
  return `${whole(states)} states, ${whole(states / seconds)}/s, depth ${depth}, ${whole(memoryMb)} MB, ${whole(seconds)} s${done}`;
}
