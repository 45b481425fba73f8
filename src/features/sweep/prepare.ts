import { randomUUID } from 'node:crypto';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { isMix, type RunRules } from '../../../spec/releases/mix.js';
import { targetOf } from '../../checker/threads/describe.js';
import { diskWarnings } from '../../ensemble/job/disk-warnings.js';
import type { Job } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { planOf } from '../check/plan-of.js';
import type { LoadedRules } from '../rules/built-in.js';
import { loadRules } from '../rules/load-rules.js';
import { buildId } from './build-id.js';
import type { Cell } from './plan/read-plan.js';
import { commandOf, type Row } from './result.js';
import { digestName, keyOf, rulesNamedBy, type Task, withRulesRenamed } from './task.js';

export interface Entry {
  readonly cell: Cell;
  readonly task: Task;
  readonly key: string;
  readonly releases: Pick<Row, 'release' | 'nextRelease'>;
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
  jobOf: (flags: Cell['located']) => Promise<Job>,
): Promise<Prepared> {
  const build = buildId();
  const files = new Map<string, LoadedRules>();
  const nonce = randomUUID();
  const warnings = new Set<string>();
  const entries: Entry[] = [];

  const load = async (path: string): Promise<LoadedRules> => {
    const loaded = files.get(path) ?? (await loadRules(path));
    files.set(path, loaded);
    if (!loaded.unhashable) return loaded;
    // A job names its rules by their digest alone, so one of two such files would answer for both.
    for (const [other, { digest }] of files)
      if (digest === loaded.digest && targetOf(other) !== targetOf(path))
        throw new InputError(
          `${other} and ${path} have the same hash, but may load different code; add a comment to one of them`,
        );
    warnings.add(
      `the jobs of ${path} are not cached or resumed, because no hash can follow \`require\` or \`import()\` in ${loaded.unhashable}`,
    );
    return loaded;
  };

  const taskOf = async ({ from, ...rest }: Job): Promise<Task> => {
    const digests = new Map<string, string>();
    let isUnhashable = false;
    for (const path of rulesNamedBy(rest).filter(isRulesFile)) {
      const { digest, unhashable } = await load(path);
      digests.set(path, digestName(digest));
      isUnhashable ||= unhashable !== undefined;
    }
    const job = withRulesRenamed(
      { ...rest, from: from && { name: 'the scenario', text: from.text } },
      digests,
    );
    return { build, job, ...(isUnhashable && { nonce }) };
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
        releases: releasesIn(ruleSet),
        properties: names,
      });
    } catch (error) {
      throw error instanceof InputError ? jobFault(cell, error.message) : error;
    }
  }
  return { entries, rulesFiles: new Map([...files].map(([path, { digest }]) => [digest, path])), warnings };
}

function releasesIn(rules: RunRules): Entry['releases'] {
  if (!isMix(rules)) return { release: rules.release };
  const releases = rules.servers.map(({ release }) => release);
  return {
    release: new Set(releases).size === 1 ? releases[0] : releases.join(),
    ...(rules.next && { nextRelease: rules.next.release }),
  };
}

export function jobFault(cell: Cell, cause: string): InputError {
  return cell.fault(`${cause} (in \`${commandOf(cell.flags)}\`)`);
}
