import { columns } from '../../text/columns.js';
import type { EntryResult } from './check-bugs.js';

/** A bug that was missed, or that outlives its fix, is a failure even if another search was cut short. */
export function overallOf(results: readonly EntryResult[]): 'passed' | 'failed' | 'incomplete' {
  if (results.some(({ before, after }) => before === 'holds' || after === 'violated')) return 'failed';
  return results.some(({ before, after }) => [before, after].includes('incomplete'))
    ? 'incomplete'
    : 'passed';
}

export function bugsText(results: readonly EntryResult[]): string {
  const rows = results.map((bug) => [
    'issue' in bug ? String(bug.issue) : bug.name,
    bug.property,
    bug.before,
    bug.after ?? 'no fix',
    bug.title,
  ]);
  const found = results.filter(({ before }) => before === 'violated');
  const withFix = found.filter(({ after }) => after !== null);
  const cleared = withFix.filter(({ after }) => after === 'holds');
  return [
    ...columns([['issue', 'property', 'before', 'after', 'bug'], ...rows]),
    '',
    `Found: ${found.length} of ${results.length}. Cleared by the fix: ${cleared.length} of ${withFix.length}.`,
  ].join('\n');
}
