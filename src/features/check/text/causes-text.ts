import { NO_HAZARD } from '../../../../spec/bugs/causes.js';
import type { CauseResult, PropertyResult } from '../../../documents/report-schema.js';
import type { Trace } from '../../../documents/trace-schema.js';
import { counted, listOf, WIDTH, wrap } from '../../../text/wording.js';

type Result = Pick<PropertyResult, 'name' | 'fails' | 'trace' | 'causes' | 'causesComplete'>;

export const MORE_CAUSES = 'It may have other causes: the search did not rule them out.';

/** A violation that needs no hazard, and has no other cause, leaves nothing to tell apart. */
export function shownCauses({ causes = [] }: Pick<Result, 'causes'>): readonly CauseResult[] {
  return causes.every(({ name }) => name === NO_HAZARD) ? [] : causes;
}

export function causeTitle({ name, known, bugs }: Pick<CauseResult, 'name' | 'known' | 'bugs'>): string {
  return known ? `${listOf(bugs)} (known)` : `${name} (not catalogued)`;
}

/** They go below the property's own line, and are indented for that. */
export function causeLines(result: Result): string[] {
  const lines = shownCauses(result).flatMap((cause) => [
    `Cause: ${causeTitle(cause)}, in ${counted(cause.trace.steps.length, 'step')}`,
    ...wrap(cause.says, WIDTH - 8).map((line) => `  ${line}`),
  ]);
  return [...lines, ...(mayHideCauses(result) ? [MORE_CAUSES] : [])].map((line) => `      ${line}`);
}

export function mayHideCauses(result: Result): boolean {
  return result.causesComplete === false && shownCauses(result).length > 0;
}

/** The names of the catalogued bugs whose violations fail nothing. */
export function ignoredBugs(results: readonly Result[]): string[] {
  const causes = results.flatMap(({ fails, causes = [] }) => (fails ? [] : causes));
  return [...new Set(causes.flatMap(({ bugs }) => bugs))];
}

/** What `--out` writes for a property, by the names of the files without `.json`. */
export function traceFilesOf(result: Result): (readonly [name: string, trace: Trace | undefined])[] {
  return [
    [`${result.name}.trace`, result.trace],
    ...shownCauses(result).map(({ name, trace }) => [`${result.name}.${name}.trace`, trace] as const),
  ];
}
