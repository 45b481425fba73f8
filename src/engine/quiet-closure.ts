import { type Edge, NONE } from './edge.js';
import { GraphSearch, type Order } from './graph-search.js';
import type { Machine } from './machine.js';
import { itself } from './store/list-store.js';

export interface Walk {
  /** Sees every edge that leaves a node of the closure, quiet or not. True ends the walk. */
  readonly onEdge?: (edge: Edge) => boolean | undefined;
  /** Sees each node before its edges. True ends the walk. */
  readonly onNode?: (node: number) => boolean | undefined;
  /** The messages to try, if not all of the inbox. */
  readonly messages?: readonly number[];
  readonly order?: Order;
}

/** Each node that was reached, with the quiet edge that first led to it. */
export type Closure = ReadonlyMap<number, Edge | null>;

/** Everything that a node can become by quiet steps on an `any` inbox, nearest first. */
export function quietClosure(machine: Machine, node: number, inbox: number, walk: Walk = {}): Closure {
  const inputs = [NONE, ...(walk.messages ?? machine.tables.network.offers(inbox))];
  const search = new GraphSearch<number, Edge, number>(itself, walk.order);
  search.add(node);
  for (let current = search.next(); current !== undefined; current = search.next()) {
    if (walk.onNode?.(current)) break;
    for (const input of inputs) {
      for (const edge of machine.edgesOf(current, input, inbox)) {
        if (walk.onEdge?.(edge)) return search.reached;
        if (edge.quiet) search.add(edge.to, edge);
      }
    }
  }
  return search.reached;
}

/** The quiet edges from the closure's first node to this one. */
export function pathWithin(closure: Closure, node: number): Edge[] {
  const path: Edge[] = [];
  for (let edge = closure.get(node); edge; edge = closure.get(edge.from)) path.unshift(edge);
  return path;
}
