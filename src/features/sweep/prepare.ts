import { randomUUID } from 'node:crypto';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import { targetOf } from '../../checker/threads/describe.js';
import { diskWarnings } from '../../ensemble/job/disk-warnings.js';
import type { Job } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { planOf } from '../check/plan-of.js';
import type { LoadedRules } from '../rules/built-in.js';
import { loadRules } from '../rules/load-rules.js';
import { buildId } from './build-id.js';
import type { Cell, Flags } from './plan/read-plan.js';
import { commandOf } from './result.js';
import { keyOf, type Task } from './task.js';

export interface Entry {
  readonly cell: Cell;
  readonly task: Task;
  readonly key: string;
  readonly release: string;
  readonly properties: readonly string[];
}

export interface Prepared {
  readonly entries: readonly Entry[];
  /** The path for each digest. */
  readonly rulesFiles: ReadonlyMap<string, string>;
  readonly warnings: ReadonlySet<string>;
}

/** Validates every job before any is searched, so that a mistake in the last one is reported at once. */
export async function prepare(
  cells: readonly Cell[],
  jobOf: (flags: Flags) => Promise<Job>,
): Promise<Prepared> {
  const build = buildId();
  const files = new Map<string, LoadedRules>();
  const nonce = randomUUID();
  const warnings = new Set<string>();
  const entries: Entry[] = [];

  const taskOf = async ({ rules, from, ...rest }: Job): Promise<Task> => {
    const job = { ...rest, from: from && { name: 'the scenario', text: from.text } };
    if (!rules || !isRulesFile(rules)) return { build, job: { ...job, rules } };
    const loaded = files.get(rules) ?? (await loadRules(rules));
    files.set(rules, loaded);
    const { digest: rulesDigest, unhashable } = loaded;
    if (!unhashable) return { build, job, rulesDigest };
    // A job names its rules by their digest alone, so one of two such files would answer for both.
    for (const [other, { digest }] of files)
      if (digest === rulesDigest && targetOf(other) !== targetOf(rules))
        throw new InputError(
          `${other} and ${rules} have the same hash, but may load different code; add a comment to one of them`,
        );
    warnings.add(
      `the jobs of ${rules} are not cached or resumed, because no hash can follow \`require\` or \`import()\` in ${unhashable}`,
    );
    return { build, job, rulesDigest, nonce };
  };

  for (const cell of cells) {
    try {
      const job = await jobOf(cell.located);
      const { ruleSet, properties, checksRecovery, first } = await planOf(job);
      for (const warning of diskWarnings(first)) warnings.add(`${cell.matrix}: ${warning}`);
      const task = await taskOf(job);
      const names = [...properties, ...(checksRecovery ? [RECOVERS] : [])].map(({ name }) => name);
      entries.push({
        cell,
        task,
        key: keyOf(task),
        release: releasesOf(ruleSet).join(),
        properties: names,
      });
    } catch (error) {
      throw error instanceof InputError ? jobFault(cell, error.message) : error;
    }
  }
  return { entries, rulesFiles: new Map([...files].map(([path, { digest }]) => [digest, path])), warnings };
}

export function jobFault(cell: Cell, cause: string): InputError {
  return cell.fault(`${cause} (in \`${commandOf(cell.flags)}\`)`);
}
