// A check of each side, and what differs between their reports.
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import type { Diff } from '../../documents/diff-schema.js';
import { decodeAction, decodeStart } from '../../documents/encode.js';
import type { Report } from '../../documents/report-schema.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Verdict } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { type Divergence, divergenceOn, type Pair } from './divergence.js';
import type { SharedLimits } from './shared-limits.js';

/** Vetted rules are the quicker to check. If they need over half of a limit, the others would not finish. */
export async function checkBoth([left, right]: Pair<Plan>, limits: SharedLimits): Promise<Pair<Report>> {
  const [first, second] = [left, right].sort((a, b) => a.ruleSet.opaque.size - b.ruleSet.opaque.size);
  const firstReport = await limits.check(first, first === second ? 1 : 0.5);
  const secondReport = first === second ? firstReport : await limits.check(second, 1);
  return first === left ? [firstReport, secondReport] : [secondReport, firstReport];
}

/** The calm schedule of `recovers` has no budgets, so its trace can differ where no step within them does. */
export function divergenceInTraces(reports: Pair<Report>, ruleSets: Pair<RuleSet>): Divergence | null {
  const results = reports.flatMap(({ properties }) => properties);
  for (const { trace } of [...results, ...results.flatMap(({ causes = [] }) => causes.slice(1))]) {
    const divergence = trace && divergenceInTrace(trace, ruleSets);
    if (divergence) return divergence;
  }
  return null;
}

function divergenceInTrace(trace: Trace, ruleSets: Pair<RuleSet>): Divergence | null {
  return divergenceOn(decodeStart(trace), trace.steps.map(decodeAction), ruleSets);
}

/** Nothing counts as changed on the word of a search that was cut short, here or in `outcomesOnlyIn`. */
export function changedVerdicts([left, right]: Pair<Report>, only: readonly string[] = []): Diff['verdicts'] {
  const verdictIn = ({ properties }: Report, wanted: string): Verdict | null =>
    properties.find(({ name }) => name === wanted)?.verdict ?? null;
  const names = new Set([...left.properties, ...right.properties].map(({ name }) => name));
  return [...names]
    .filter((name) => only.length === 0 || only.includes(name))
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
