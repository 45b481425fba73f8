import { type Edge, NONE } from './edge.js';
import type { Machine } from './machine.js';

export interface Walk {
  /** Sees every edge that leaves a node of the closure, quiet or not. True ends the walk. */
  readonly onEdge?: (edge: Edge) => boolean | undefined;
  /** Sees each node before its edges. True ends the walk. */
  readonly onNode?: (node: number) => boolean | undefined;
  /** The messages to try, if not all of the inbox. */
  readonly messages?: readonly number[];
  readonly depthFirst?: boolean;
}

/** Each node that was reached, with the quiet edge that first led to it. */
export type Closure = ReadonlyMap<number, Edge | null>;

/** Everything that a node can become by quiet steps on an `any` inbox, nearest first. */
export function quietClosure(machine: Machine, node: number, inbox: number, walk: Walk = {}): Closure {
  const inputs = [NONE, ...(walk.messages ?? machine.tables.network.offers(inbox))];
  const reached = new Map<number, Edge | null>([[node, null]]);
  const pending = [node];
  for (let head = 0; head < pending.length; ) {
    const current = walk.depthFirst ? (pending.pop() as number) : pending[head++];
    if (walk.onNode?.(current)) break;
    for (const input of inputs) {
      for (const edge of machine.edgesOf(current, input, inbox)) {
        if (walk.onEdge?.(edge)) return reached;
        if (!edge.quiet || reached.has(edge.to)) continue;
        reached.set(edge.to, edge);
        pending.push(edge.to);
      }
    }
  }
  return reached;
}

/** The quiet edges from the closure's first node to this one. */
export function pathWithin(closure: Closure, node: number): Edge[] {
  const path: Edge[] = [];
  for (let edge = closure.get(node); edge; edge = closure.get(edge.from)) path.unshift(edge);
  return path;
}
