import { isFinal } from './answer.js';
import type { Row, SweepResult } from './result.js';

type Value = string | number | readonly number[] | null;

export interface Change {
  /** A property's verdict, or a field of the job. */
  readonly of: 'verdict' | 'possibleLeaders' | 'establishedLeaders' | 'outcomes' | 'safeOrders' | 'safeOrder';
  readonly property?: string;
  readonly expected: Value;
  /** Null for a property that is no longer checked. */
  readonly actual: Value;
}

export interface Drift {
  readonly flags: Row['flags'];
  readonly kind: 'added' | 'removed' | 'changed';
  readonly changes: readonly Change[];
}

/** Jobs are matched by their flags, so renaming or reordering matrices is no drift. */
export function driftOf(expected: SweepResult, actual: SweepResult): Drift[] {
  const [before, after] = [byFlags(expected), byFlags(actual)];
  const drift: Drift[] = [];
  for (const [name, row] of after) {
    const old = before.get(name);
    const changes = old ? [...verdictChanges(old, row), ...countChanges(old, row)] : [];
    if (!old || changes.length > 0)
      drift.push({ flags: row.flags, kind: old ? 'changed' : 'added', changes });
  }
  for (const [name, { flags }] of before)
    if (!after.has(name)) drift.push({ flags, kind: 'removed', changes: [] });
  return drift;
}

/** The properties that fail in a job whose stored result does not know them. They are no drift, but get a warning. */
export function unpinnedFailures(expected: SweepResult, actual: SweepResult): string[] {
  const before = byFlags(expected);
  const names = [...byFlags(actual)].flatMap(([job, { failed }]) => {
    const old = before.get(job);
    return old ? failed.filter((name) => !Object.hasOwn(old.verdicts, name)) : [];
  });
  return [...new Set(names)];
}

/** Whether the job leaves something open that it set out to answer, so that "no drift" cannot be said. */
export function isOpen(row: Row): boolean {
  if (row.flags['ignore-known'] && row.result === 'incomplete') return true;
  return !isFinal(row) || (row.stoppedBy === null && Object.values(row.verdicts).includes('incomplete'));
}

function byFlags({ jobs }: SweepResult): Map<string, Row> {
  return new Map(jobs.map((row) => [JSON.stringify(Object.entries(row.flags).sort()), row]));
}

/** Only stored verdicts are compared, so that a new property breaks nobody's stored result. */
function verdictChanges(old: Row, row: Row): Change[] {
  const verdicts = new Map(verdictsOf(row));
  return verdictsOf(old).flatMap(([property, expected]): Change[] => {
    const actual = verdicts.get(property) ?? null;
    // An `incomplete` on either side is no drift, unless it was the stored verdict and the property now fails.
    const isUnknown =
      actual === 'incomplete' ||
      (expected === 'incomplete' && actual !== null && !row.failed.includes(property));
    return expected === actual || isUnknown ? [] : [{ of: 'verdict', property, expected, actual }];
  });
}

/** Under `ignore-known`, a violation that gains an uncatalogued cause has changed, though its verdict has not. */
function verdictsOf({ verdicts, failed }: Row): [property: string, verdict: string][] {
  return Object.entries(verdicts).map(([property, verdict]) => [
    property,
    verdict === 'violated' && !failed.includes(property) ? 'violated by known bugs only' : verdict,
  ]);
}

function countChanges(old: Row, row: Row): Change[] {
  return (['possibleLeaders', 'establishedLeaders', 'outcomes', 'safeOrders', 'safeOrder'] as const)
    .map((of) => ({ of, expected: old[of] ?? null, actual: row[of] ?? null }))
    .filter(({ expected, actual }) => expected !== null && actual !== null && `${expected}` !== `${actual}`);
}
