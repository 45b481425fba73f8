import { type Edge, NONE } from './edge.js';
import type { Hop } from './search.js';
import type { Space, State } from './space.js';

export interface Goal {
  /** Whether two unprompted or joint edges are the same input, taken from different nodes. */
  sameInput(a: Edge, b: Edge): boolean;
  isMet(end: State, last: Hop | undefined): boolean;
}

/** Drops steps until the path needs every one. `plain` is a space with no reductions. */
export function shrink(plain: Space, first: State, path: readonly Hop[], goal: Goal): readonly Hop[] {
  let best = path;
  for (let length = Number.POSITIVE_INFINITY; best.length < length; ) {
    length = best.length;
    for (let at = length - 1; at >= 0; at--) {
      if (at >= best.length) continue;
      const { end, hops } = retake(plain, first, best.toSpliced(at, 1), goal);
      if (goal.isMet(end, hops.at(-1))) best = hops;
    }
  }
  return best;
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
