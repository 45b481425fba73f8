import type { CatalogueEntry } from '../../../spec/bugs/bug.js';
import { BUGS, CATALOGUE, findEntry, jobOf, type Stage } from '../../../spec/bugs/bugs.js';
import type { PropertyResult } from '../../documents/report-schema.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Verdict } from '../../documents/verdict-schema.js';
import type { CheckOptions } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { check } from '../check/check.js';
import { whyOutOfReach } from './out-of-reach.js';

interface SearchResult {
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

export interface BugResult extends SearchResult {
  readonly issue: number;
}

export interface FindingResult extends SearchResult {
  readonly name: string;
}

export type EntryResult = BugResult | FindingResult;

/** The findings have a list of their own, because programs read the `issue` of every bug as a number. */
export interface CatalogueResult {
  readonly bugs: readonly BugResult[];
  readonly findings: readonly FindingResult[];
}

/** Searches for each entry, and again with its fix. A name is an issue or a finding's name; none means all. */
export async function checkCatalogue(
  names: readonly (number | string)[] = [],
  options: CheckOptions = {},
): Promise<CatalogueResult> {
  const bugs: BugResult[] = [];
  const findings: FindingResult[] = [];
  for (const entry of names.length === 0 ? CATALOGUE : new Set(names.map(entryNamed))) {
    const result = await searchFor(entry, options);
    if ('issue' in entry) bugs.push({ issue: entry.issue, ...result });
    else findings.push({ name: entry.name, ...result });
  }
  return { bugs, findings };
}

/** `checkCatalogue` for the reported bugs alone. An issue is `1419` or `ZOOKEEPER-1419`; none means all. */
export async function checkBugs(
  issues: readonly (number | string)[] = [],
  options: CheckOptions = {},
): Promise<BugResult[]> {
  const finding = issues.map(entryNamed).find((entry) => 'name' in entry);
  if (finding) throw new InputError(`${finding.name} has no issue number; checkCatalogue searches for it`);
  const { bugs } = await checkCatalogue(
    issues.length === 0 ? BUGS.map(({ issue }) => issue) : issues,
    options,
  );
  return [...bugs];
}

async function searchFor(entry: CatalogueEntry, options: CheckOptions): Promise<SearchResult> {
  const search = async (stage: Stage): Promise<PropertyResult> =>
    (await check({ ...jobOf(entry, stage), stopAtViolation: true }, options)).properties[0];
  const { name: property, verdict: before, trace } = await search('before');
  const after = entry.fixedIn === null ? null : (await search('after')).verdict;
  return { title: entry.title, property, before, after, fixedIn: entry.fixedIn, trace };
}

function entryNamed(given: number | string): CatalogueEntry {
  const name = String(given).trim();
  const entry = findEntry(/^\d+$/.test(name) ? `ZOOKEEPER-${name}` : name);
  if (entry) return entry;
  const why = whyOutOfReach(name);
  if (why) throw new InputError(why);
  const known = CATALOGUE.map((other) => ('issue' in other ? other.issue : other.name));
  throw new InputError(`${given} is not a known bug; those are ${known.join(', ')}`);
}
