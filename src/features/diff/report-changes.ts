// What two reports say of a change. Nothing counts as changed on the word of a search that was cut short.
import type { Diff } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Verdict } from '../../documents/verdict-schema.js';

export function changedVerdicts(left: Report, right: Report): Diff['verdicts'] {
  const verdictIn = ({ properties }: Report, wanted: string): Verdict | null =>
    properties.find(({ name }) => name === wanted)?.verdict ?? null;
  const names = new Set([...left.properties, ...right.properties].map(({ name }) => name));
  return [...names]
    .map((name) => ({ name, left: verdictIn(left, name), right: verdictIn(right, name) }))
    .filter((both) => both.left !== both.right && both.left !== 'incomplete' && both.right !== 'incomplete');
}

export function outcomesOnlyIn(report: Report, other: Report): string[] {
  const isBounded = other.config.network === 'tcp' && !other.reductions.used.includes('cover');
  if (other.stoppedBy || isBounded) return [];
  // What the cover of `tcp` left open may be reachable.
  const theirs = new Set([...(other.outcomes ?? []), ...(other.unconfirmed?.outcomes ?? [])]);
  return (report.outcomes ?? []).filter((outcome) => !theirs.has(outcome));
}
