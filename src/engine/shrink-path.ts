import { type Edge, NONE } from './edge.js';
import type { Hop } from './search.js';
import { Shrinker } from './shrinker.js';
import type { Space, State } from './space.js';

export interface Goal {
  /** Whether two unprompted or joint edges are the same input, taken from different nodes. */
  sameInput(a: Edge, b: Edge): boolean;
  isMet(end: State, last: Hop | undefined): boolean;
}

/** Drops steps until the path needs every one. `plain` is a space with no reductions. */
export function shrink(plain: Space, first: State, path: readonly Hop[], goal: Goal): readonly Hop[] {
  // A search's path is short already, so its steps are dropped one at a time.
  const shrinker = new Shrinker(path, { maxGap: 1 });
  for (const { kept, later } of shrinker.candidates()) {
    const { end, hops } = retake(plain, first, [...kept, ...later], goal);
    if (goal.isMet(end, hops.at(-1))) shrinker.best = hops;
  }
  return shrinker.best;
}

/** Gives each input again, and leaves out those that are no longer possible. */
function retake(plain: Space, first: State, inputs: readonly Hop[], goal: Goal): { end: State; hops: Hop[] } {
  const { machine, inboxesAt } = plain;
  const { network, partners } = machine.tables;
  const state = first.slice();
  const hops: Hop[] = [];
  for (const { edge: input, actor } of inputs) {
    const [node, inbox] = [state[actor], state[inboxesAt + actor]];
    const partner = partners[node];
    if (input.message !== NONE && !network.offers(inbox).includes(input.message)) continue;
    if (input.partnerFrom !== NONE && partner === undefined) continue;
    const edges =
      input.partnerFrom === NONE || partner === undefined
        ? machine.edgesOf(node, input.message, inbox)
        : machine.jointEdges(node, state[partner]);
    const edge = input.message === NONE ? edges.find((other) => goal.sameInput(other, input)) : edges[0];
    if (!edge || !plain.allows(state, edge, actor)) continue;
    plain.apply(state.slice(), edge, actor, state);
    hops.push({ edge, actor });
  }
  return { end: state, hops };
}
