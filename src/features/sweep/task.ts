import { createHash } from 'node:crypto';
import type { Job } from '../../ensemble/job/job.js';
import type { Answer } from './answer.js';

/** All that an answer depends on. It holds no path, so it means the same on every machine. */
export interface Task {
  readonly build: string;
  /** Its `rules`, if any, are built in. */
  readonly job: Job;
  /** The hash of a rules file. A task that has one has no `rules` in its job. */
  readonly rulesDigest?: string;
  /** Random, and set if the rules may load code that the digest misses, so that no answer is reused. */
  readonly nonce?: string;
}

export function keyOf(task: Task): string {
  return createHash('sha256').update(JSON.stringify(task)).digest('hex');
}

/** An error loses its class between threads and machines, so it comes back as its message. */
export type Reply =
  { readonly answer: Answer } | { readonly badInput: string } | { readonly failure: string };

export interface Batch {
  /** By key. */
  readonly tasks: ReadonlyMap<string, Task>;
  /** This machine's path for each digest. */
  readonly rulesFiles: ReadonlyMap<string, string>;
  /** To be called once for each task. If it rejects, so does the runner. */
  readonly onReply: (key: string, reply: Reply) => Promise<void>;
  /** Aborting it drops the tasks that are left, and the runner resolves. */
  readonly signal: AbortSignal;
}

export type Runner = (batch: Batch) => Promise<void>;
