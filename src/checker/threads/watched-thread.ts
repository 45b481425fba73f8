// The entry point of each thread of a `WatchedPool`.
import { workerData } from 'node:worker_threads';
import { Activity } from './activity.js';
import { blameExit, blameUncaught, reportUserCodeTo } from './user-code.js';

export interface WatchedTask<Task> {
  readonly task: Task;
  /** Of the `Activity` that the pool watches. */
  readonly memory: SharedArrayBuffer;
}

const { default: runTask } = await import(workerData);

let activity = new Activity();
let hasCrashed = false;

function noteEscape(message: string | undefined): void {
  if (message) activity.noteEscape(message);
}

reportUserCodeTo(() => activity);
process.on('uncaughtExceptionMonitor', (error) => {
  hasCrashed = true;
  noteEscape(blameUncaught(error));
});
process.on('exit', () => hasCrashed || noteEscape(blameExit()));

export default function runWatched({ task, memory }: WatchedTask<unknown>): Promise<unknown> {
  activity = new Activity(memory);
  return runTask(task);
}
