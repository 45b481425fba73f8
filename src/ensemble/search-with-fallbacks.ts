import { begin, type Start } from '../../spec/cluster/start.js';
import type { Control } from '../checker/limits/control.js';
import { InputError } from '../text/input-error.js';
import type { Plan } from './job/plan.js';
import { validReductions } from './reductions/valid-reductions.js';
import { addAll, addNew, type Findings, mergeInto, noFindings } from './search/findings.js';
import { searchPooled } from './search/pooled-search.js';
import { prefixFindings } from './search/prefix-witnesses.js';
import { type Fallback, StartSearch } from './search/start-search.js';
import { hasFinalViolation } from './search/violations.js';

/** How far one search goes, within the job's own limits. */
export interface Effort {
  readonly maxStates: number;
  readonly endsAtViolation: boolean;
  readonly poolsMail?: boolean;
  /** What such a search finds is real, but to finish it proves nothing about the plan. */
  readonly omitsWrites?: boolean;
}

/** All that one start state shows: in its prefix, and in a search from there. */
export async function searchWith(
  effort: Effort | undefined,
  plan: Plan,
  start: Start,
  control: Control,
): Promise<Findings> {
  const early = prefixFindings(start, begin(start, plan.ruleSet), plan);
  if (plan.job.stopAtViolation && hasFinalViolation(plan, early))
    return { ...noFindings(), ...early, startStates: 1, stoppedBy: 'violation' };
  const findings = await searchWithin(effort, plan, start, control);
  mergeInto(findings, { ...noFindings(), ...early });
  return findings;
}

function searchWithin(
  effort: Effort | undefined,
  plan: Plan,
  start: Start,
  control: Control,
): Promise<Findings> {
  if (!effort) return searchStart(plan, start, control);
  const job = { ...plan.job, stopAtViolation: plan.job.stopAtViolation || effort.endsAtViolation };
  const budgets = effort.omitsWrites ? { ...plan.budgets, writes: 0 } : plan.budgets;
  return (effort.poolsMail ? searchPooled : searchStart)({ ...plan, job, budgets }, start, {
    ...control,
    maxStates: Math.min(control.maxStates, effort.maxStates),
  });
}

/** Searches from one start state, and again without any reduction that turns out not to fit. */
export async function searchStart(plan: Plan, start: Start, control: Control): Promise<Findings> {
  if (start.conditions.network === 'tcp')
    return (await import('./tcp/search-tcp.js')).searchTcp(plan, start, control);
  const search = new StartSearch(plan, start, control);
  let findings = noFindings();
  let fallback: Fallback;
  try {
    findings = await search.run();
    if (search.fallback === null || isFinal(plan, findings)) return findings;
    fallback = search.fallback;
  } catch (error) {
    if (!(error instanceof InputError && validReductions(plan).has('tallies'))) throw error;
    fallback = { from: 'tallies', why: 'a rule failed on a tally that was only guessed' };
  }

  const reductions = new Set([...plan.reductions].filter((reduction) => reduction !== fallback.from));
  const exact = await searchStart({ ...plan, reductions }, start, control);
  exact.fallbacks.add(`the ${fallback.from} reduction was given up, because ${fallback.why}`);
  // Should the second search not finish, what the first did confirm is still true.
  addNew(exact.witnesses, findings.witnesses);
  addNew(exact.violations, findings.violations);
  addAll(exact.outcomes, findings.outcomes);
  return exact;
}

/** A search that stopped for a violation with no real steps behind it has to go on. */
function isFinal(plan: Plan, findings: Findings): boolean {
  return findings.stoppedBy === 'violation' ? hasFinalViolation(plan, findings) : findings.stoppedBy !== null;
}
