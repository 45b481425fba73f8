// A search without tallies takes steps that no real tally allows, so the branches of its steps prove nothing.
import { type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import type { State } from '../../engine/space.js';
import { labelOf } from '../model/spec-model.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { addAll } from './findings.js';

/** A branch is tried in the first few states that offer it, and then in ever fewer. */
const EARLY_TRIES = 4;
const MOST_TRIES = 16;

const branchesOn = (edge: Edge): Branch[] => branchesOf(labelOf(edge).step.event);

/** Those of the guessed branches that real steps take. Without `looksFurther`, only those known already. */
export function realBranches(
  ensemble: EnsembleSearch,
  guessed: Set<Branch>,
  looksFurther: boolean,
): Set<Branch> {
  const { real, space, search, tables } = ensemble;
  const found = new Set<Branch>();
  let read = 0;
  // The real machine is asked only about states that real steps reach. It works out faults past their budgets too.
  const noteRealEdges = (): void => {
    for (; read < real.edges.length; read++)
      if (real.edges[read].cost === NONE) addAll(found, branchesOn(real.edges[read]));
  };
  noteRealEdges();

  const wanted = new Map([...guessed].map((branch) => [branch, { offers: 0, tries: 0 }]));
  const isWanted = (branch: Branch): boolean =>
    !found.has(branch) && (wanted.get(branch)?.tries ?? MOST_TRIES) < MOST_TRIES;
  const byView: Edge[][] = [];
  for (const edge of space.machine.edges) {
    if (!branchesOn(edge).some(isWanted)) continue;
    byView[tables.views[edge.from]] ??= [];
    byView[tables.views[edge.from]].push(edge);
  }

  const tryIn = (id: number, state: State, actor: number, edge: Edge): void => {
    const branch = branchesOn(edge).find(isWanted);
    const count = branch && wanted.get(branch);
    if (!branch || !count || !isOffered(ensemble, state, actor, edge)) return;
    if (++count.offers < 2 ** (count.tries - EARLY_TRIES)) return;
    count.tries++;
    const reached = ensemble.unfolding.reach(id);
    if (!reached) return;
    // A joint step or a fault reads no tally.
    if (edge.partnerFrom !== NONE || edge.cost !== NONE) addAll(found, branchesOn(edge));
    else
      ensemble.unfolding.quietlyBecome(reached.state, actor, () => {
        noteRealEdges();
        return found.has(branch);
      });
    noteRealEdges();
  };
  const state = new Int32Array(space.width);
  for (let id = 0; looksFurther && id < search.visited.length; id++) {
    if (id % 64 === 0 && ![...guessed].some(isWanted)) break;
    search.visited.read(id, state);
    for (let actor = 0; actor < space.size; actor++) {
      const edges = byView[tables.views[state[actor]]];
      if (edges) for (const edge of edges) tryIn(id, state, actor, edge);
    }
  }
  return found;
}

function isOffered({ space, tables }: EnsembleSearch, state: State, actor: number, edge: Edge): boolean {
  if (edge.cost !== NONE && space.budgets.left(state[space.spentAt], edge.cost) === 0) return false;
  if (edge.partnerFrom !== NONE) return state[tables.partners[edge.from] ?? NONE] === edge.partnerFrom;
  const inbox = state[space.inboxesAt + actor];
  if (edge.message !== NONE && !tables.network.offers(inbox).includes(edge.message)) return false;
  if (!space.machine.edgesOf(edge.from, edge.message, inbox).includes(edge)) return false;
  return edge.from === state[actor] || quietClosure(space.machine, state[actor], inbox).has(edge.from);
}
