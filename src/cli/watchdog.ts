// The entry point of the thread that watches the main one, once that has loaded a rules file. A loop on the main
// thread keeps limits and signals from being seen, and only the inspector can break into it.
import { writeSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Activity, type Call } from '../checker/threads/activity.js';
import { printable } from '../text/printable.js';

/** A rule takes microseconds. Loading includes the compiler, and whatever the file imports. */
const PATIENCE_SECONDS = { call: 2, load: 10 };
/** How long the main thread may take to answer the inspector. */
const ANSWER_WITHIN_MS = 60_000;

const activity = new Activity(workerData);

/** The answer comes only once the main thread runs JavaScript, so not during a garbage collection. */
async function askMainThread(method: 'Runtime.getIsolateId' | 'Runtime.terminateExecution'): Promise<void> {
  const session = new Session();
  session.connectToMainThread();
  const giveUp = setTimeout(kill, ANSWER_WITHIN_MS);
  await session.post(method);
  clearTimeout(giveUp);
  session.disconnect();
}

/** The inspector cannot stop a thread that waits in a system call, so the whole process is killed. */
function kill(): void {
  try {
    writeSync(2, `flecheck: ${printable(activity.text)} is blocked, so there is no answer\n`);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

async function isTooLong({ isLoading, seconds }: Call): Promise<boolean> {
  const patience = PATIENCE_SECONDS[isLoading ? 'load' : 'call'];
  // Asking early keeps a long garbage collection from counting as time in the rule.
  if (seconds >= patience / 2) await askMainThread('Runtime.getIsolateId');
  return seconds >= patience;
}

// This is a loop because the main thread may get stuck in the rule again before it reads the message.
for (;;) {
  const message = await activity.untilStuck(isTooLong);
  await askMainThread('Runtime.terminateExecution');
  // The message makes the process exit, and Node would print a notice if the inspector were still connected.
  parentPort?.postMessage(message);
}
