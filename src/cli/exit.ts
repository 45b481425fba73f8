// How the process ends. Exit codes 0 and 1 are verdicts, and Node would also give them for a crash or a stray exit.

import { url as debuggerUrl } from 'node:inspector';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { Activity, StuckError } from '../checker/threads/activity.js';
import { blameExit, blameUncaught, reportUserCodeTo } from '../checker/threads/user-code.js';
import { fileError } from '../text/files.js';
import { InputError } from '../text/input-error.js';
import { printable } from '../text/printable.js';
import { EXIT, type ExitCode } from './command.js';
import { tell } from './output.js';

/** How long a timer that a rules file left running may delay the exit. If it throws by then, the command fails. */
const LINGER_MS = 100;

/** The code of the first failure, which overrides any verdict. */
let failure: ExitCode | undefined;
let verdict: ExitCode | undefined;
let watchdog: Worker | undefined;

/** Runs the command, and ends the process with its code only if nothing else went wrong. */
export async function runToExit(command: () => Promise<ExitCode>): Promise<void> {
  process.on('uncaughtException', crash).on('unhandledRejection', crash).on('exit', setExitCode);
  // A warning that cannot be written changes no answer.
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure of ours.
    if (error.code !== 'EPIPE') fail(fileError('stdout', 'write', error));
  });
  let activity: Activity | undefined;
  reportUserCodeTo(() => (activity ??= startWatchdog()));

  try {
    verdict = await command();
  } catch (error) {
    fail(error);
  }
  // A rules file may have added a listener of its own, and the last one decides.
  process.off('exit', setExitCode).on('exit', setExitCode);
  await Promise.all([process.stdout, process.stderr].map(flushed));
  watchdog?.unref();
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

/** Tells of the first failure, and makes it the exit code. The command may go on to print what it has. */
export function fail(error: unknown): void {
  if (failure !== undefined) return;
  const isBadInput = error instanceof Error && ['InputError', 'YError'].includes(error.name);
  failure = isBadInput ? EXIT.badInput : EXIT.noAnswer;
  const message =
    isBadInput || error instanceof StuckError
      ? printable(error.message)
      : `internal error, so there is no answer: ${inspect(error)}`;
  tell(`flecheck: ${message}`);
}

function crash(error: unknown): never {
  const blame = blameUncaught(error);
  fail(blame ? new InputError(blame) : error);
  process.exit();
}

function setExitCode(): void {
  if (verdict === undefined) {
    const blame = blameExit();
    fail(blame ? new InputError(blame) : new Error('the command did not finish'));
  }
  process.exitCode = failure ?? verdict;
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> | undefined {
  return stream.writableLength > 0 ? new Promise((done) => stream.write('', done)) : undefined;
}

function startWatchdog(): Activity {
  const activity = new Activity();
  // Under a debugger, a rule may rest at a breakpoint for as long as its author likes.
  if (debuggerUrl()) return activity;
  watchdog = new Worker(new URL('watchdog.js', import.meta.url), { workerData: activity.memory });
  watchdog.on('message', (message: string) => {
    fail(new StuckError(message));
    process.exit();
  });
  return activity;
}
