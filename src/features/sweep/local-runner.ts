import { setMaxListeners } from 'node:events';
import { type Capacity, Checkers, ranOutOfMemory } from './checkers.js';
import type { Batch, Runner, Task } from './task.js';

export function localRunner(capacity: Capacity): Runner {
  const checkers = new Checkers(capacity);
  return async (batch) => {
    const outOfMemory = await runAll(checkers, batch, Math.min(checkers.size, batch.tasks.size));
    await runAll(checkers, { ...batch, tasks: outOfMemory }, 1);
  };
}

/** Returns the tasks that ran out of memory while others ran beside them, since each may fit on its own. */
async function runAll(checkers: Checkers, batch: Batch, atOnce: number): Promise<Map<string, Task>> {
  const failure = new AbortController();
  const signal = AbortSignal.any([batch.signal, failure.signal]);
  setMaxListeners(0, signal);
  const outOfMemory = new Map<string, Task>();
  const waiting = batch.tasks.entries();
  const takeTasks = async (): Promise<void> => {
    for (const [key, task] of waiting) {
      if (signal.aborted) return;
      const reply = await checkers.run(task, batch.rulesFiles, signal);
      if (atOnce > 1 && ranOutOfMemory(reply)) outOfMemory.set(key, task);
      else await batch.onReply(key, reply);
    }
  };
  const fail = (error: unknown): void => {
    if (!signal.aborted) failure.abort(error);
  };
  await Promise.all(Array.from({ length: atOnce }, () => takeTasks().catch(fail)));
  await checkers.release();
  failure.signal.throwIfAborted();
  return outOfMemory;
}
