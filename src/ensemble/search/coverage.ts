import { branchesOf } from '../../../spec/cluster/branches.js';
import type { Transition } from '../../../spec/cluster/cluster.js';
import { countsOf } from '../../checker/limits/control.js';
import type { PropertySearch } from '../../checker/property-search.js';
import type { EnsembleSearch, EnsembleTypes } from '../reductions/ensemble-search.js';
import { addAll, type Findings } from './findings.js';
import { realBranches } from './real-branches.js';

export type ServerSearch = PropertySearch<EnsembleTypes, EnsembleSearch>;

/** Adds how far a search came: its counts, its reductions, and the branches that it and its prefix took. */
export function withCoverage(
  findings: Findings,
  search: ServerSearch,
  prefix: readonly Transition[],
): Findings {
  const { monitor, exploration, stoppedBy } = search;
  addAll(findings.concerned, monitor.concerned());
  for (const { step } of prefix) addAll(findings.branches, branchesOf(step.event));
  const { reductions } = exploration;
  // A pooled state has no real steps behind it, and its search only ever adds to exact ones.
  const guesses = reductions.has('tallies') && !reductions.has('pooled-mail');
  const met = guesses ? findings.guessedBranches : findings.branches;
  for (const { step } of monitor.labels()) addAll(met, branchesOf(step.event));
  if (guesses) addAll(findings.branches, realBranches(exploration, met, stoppedBy === null));
  // `grouping` counts as used only once a start state has been spared its search.
  addAll(
    findings.used,
    [...reductions].filter((reduction) => reduction !== 'grouping'),
  );
  return { ...findings, ...countsOf(exploration.search), stoppedBy };
}
