import type { Start } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Watcher } from '../../engine/search.js';
import { InputError } from '../../text/input-error.js';
import type { EnsembleSearch } from '../model/ensemble-search.js';
import { addAll, type Findings, noFindings } from './findings.js';
import type { Plan } from './plan.js';
import { type Control, StartSearch } from './start-search.js';
import { validReductions } from './valid-reductions.js';

export type { Control };

/**
 * Searches from one start state, and again without a reduction that may add behaviour if it has done so.
 * `onlooker` makes a second watcher of each search.
 */
export async function searchStart(
  plan: Plan,
  start: Start,
  control: Control,
  onlooker?: (ensemble: EnsembleSearch) => Watcher,
): Promise<Findings> {
  const loose = validReductions(plan).has('tallies') ? 'tallies' : 'supporters';
  const search = new StartSearch(plan, start, control);
  let findings = noFindings();
  let why: string;
  try {
    findings = await search.run(onlooker);
    if (search.unconfirmed === null || isFinal(plan, findings)) return findings;
    why = `no real steps were found for ${search.unconfirmed}`;
  } catch (error) {
    if (!(error instanceof InputError) || loose !== 'tallies') throw error;
    why = 'a rule failed on a tally that was only guessed';
  }

  const reductions = new Set([...plan.reductions].filter((reduction) => reduction !== loose));
  const exact = await searchStart({ ...plan, reductions }, start, control, onlooker);
  exact.fallbacks.add(`all ${loose} were kept after all, because ${why}`);
  // Should the second search not finish, what the first did confirm is still true.
  for (const [name, witness] of findings.witnesses)
    if (!exact.witnesses.has(name)) exact.witnesses.set(name, witness);
  addAll(exact.outcomes, findings.outcomes);
  return exact;
}

/** A search that stopped for a violation with no real steps behind it has to go on. */
function isFinal({ properties }: Plan, { stoppedBy, witnesses }: Findings): boolean {
  if (stoppedBy !== 'violation') return stoppedBy !== null;
  return (
    witnesses.has(RECOVERS.name) ||
    properties.some(({ name, kind }) => kind === 'always' && witnesses.has(name))
  );
}
