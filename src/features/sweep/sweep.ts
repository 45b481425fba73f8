import { type Answer, noAnswer } from './answer.js';
import type { AnswerStore } from './answer-store.js';
import { buildId } from './build-id.js';
import { jobFault, type Prepared } from './prepare.js';
import type { SweepResult } from './result.js';
import type { Runner } from './task.js';

export interface SweepOptions {
  readonly runner: Runner;
  readonly store: Pick<AnswerStore, 'find' | 'keep'>;
  /** Aborting it gives the partial result. */
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
  /** Called first with what the store had, then after each job. Jobs that are alike count as one. */
  readonly onProgress?: (progress: { done: number; reused: number; total: number }) => void;
}

/** Runs the jobs that the store has no answer for. The rows are in the plan's order. */
export async function sweep({ entries, rulesFiles }: Prepared, options: SweepOptions): Promise<SweepResult> {
  const { runner, store, signal, warn, onProgress } = options;
  const byKey = new Map(entries.map((entry) => [entry.key, entry]));
  const answers = new Map<string, Answer>();
  for (const key of byKey.keys()) {
    const answer = await store.find(key);
    if (answer) answers.set(key, answer);
  }
  const reused = answers.size;
  const report = (): void => onProgress?.({ done: answers.size, reused, total: byKey.size });
  report();

  const tasks = new Map(entries.filter(({ key }) => !answers.has(key)).map(({ key, task }) => [key, task]));
  if (tasks.size > 0)
    await runner({
      tasks,
      rulesFiles,
      signal,
      async onReply(key, reply) {
        const entry = byKey.get(key);
        if (!entry) throw new Error(`a reply to no task: ${key}`);
        if ('badInput' in reply) throw jobFault(entry.cell, reply.badInput);
        if ('failure' in reply) return warn(jobFault(entry.cell, reply.failure).message);
        answers.set(key, reply.answer);
        // If flecheck was rebuilt meanwhile, the answer may come from other code than the key was made for.
        if (entry.task.build === buildId() && !entry.task.nonce) await store.keep(key, reply.answer);
        report();
      },
    });

  return {
    format: 'flecheck-sweep',
    version: 1,
    jobs: entries.map(({ cell: { matrix, flags }, key, releases, properties }) => ({
      matrix,
      flags,
      ...releases,
      ...(answers.get(key) ?? noAnswer(properties)),
    })),
  };
}
