import { createHash } from 'node:crypto';
import type { Job } from '../../ensemble/job/job.js';
import type { Answer } from './answer.js';

/** All that an answer depends on. It holds no path, so it means the same on every machine. */
export interface Task {
  readonly build: string;
  /** Each of its rules is built in, or is the `digestName` of a file. */
  readonly job: Job;
  /** Random, and set if the rules may load code that the digest misses, so that no answer is reused. */
  readonly nonce?: string;
}

const DIGEST_PREFIX = 'sha256:';

/** What a task says in place of the path of a rules file. */
export function digestName(digest: string): string {
  return DIGEST_PREFIX + digest;
}

/** The hash of each rules file that the task needs. */
export function digestsOf({ job }: Task): string[] {
  const names = rulesNamedBy(job).filter((name) => name.startsWith(DIGEST_PREFIX));
  return names.map((name) => name.slice(DIGEST_PREFIX.length));
}

export function rulesNamedBy({ rules, serverRules = [], nextRules }: Job): string[] {
  return [...new Set([rules, ...serverRules, nextRules])].filter((name) => name !== undefined);
}

/** The same job, with other names for some of its rules. */
export function withRulesRenamed(job: Job, names: ReadonlyMap<string, string>): Job {
  const rename = (name: string): string => names.get(name) ?? name;
  const { rules, serverRules, nextRules } = job;
  return {
    ...job,
    rules: rules && rename(rules),
    serverRules: serverRules?.map(rename),
    nextRules: nextRules && rename(nextRules),
  };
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
