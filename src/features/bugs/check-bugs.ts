import type { Bug } from '../../../spec/bugs/bug.js';
import { BUGS, findBug, jobOf, type Stage } from '../../../spec/bugs/bugs.js';
import type { PropertyResult } from '../../documents/report-schema.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Verdict } from '../../documents/verdict-schema.js';
import type { CheckOptions } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { check } from '../check/check.js';

export interface BugResult {
  readonly issue: number;
  readonly title: string;
  readonly property: string;
  /** `violated` means that the search found the bug. */
  readonly before: Verdict;
  /** `holds` means that the fix clears it. Null if there is no fix. */
  readonly after: Verdict | null;
  /** The first release with the fix. */
  readonly fixedIn: string | null;
  /** The violation before the fix. */
  readonly trace?: Trace;
}

/** Searches for each bug, and again with its fix. An issue is `1419` or `ZOOKEEPER-1419`; none means all. */
export async function checkBugs(
  issues: readonly (number | string)[] = [],
  options: CheckOptions = {},
): Promise<BugResult[]> {
  const results: BugResult[] = [];
  for (const bug of issues.length === 0 ? BUGS : new Set(issues.map(bugNamed))) {
    const search = async (stage: Stage): Promise<PropertyResult> =>
      (await check({ ...jobOf(bug, stage), stopAtViolation: true }, options)).properties[0];
    const { name: property, verdict: before, trace } = await search('before');
    const after = bug.fixedIn === null ? null : (await search('after')).verdict;
    const { issue, title, fixedIn } = bug;
    results.push({ issue, title, property, before, after, fixedIn, trace });
  }
  return results;
}

function bugNamed(issue: number | string): Bug {
  const bug = findBug(Number(/^(?:ZOOKEEPER-)?(\d+)$/i.exec(String(issue).trim())?.[1]));
  if (bug) return bug;
  throw new InputError(
    `${issue} is not a known bug; those are ${BUGS.map((known) => known.issue).join(', ')}`,
  );
}
