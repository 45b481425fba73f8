import type { AnyModel } from './model.js';
import { EMPTY_INBOX } from './network/network.js';
import type { Tables } from './tables.js';

/** A model's `Barrier`, on a state's numbers. The nodes come first in a state, and its inboxes last. */
export class NumberedBarrier {
  constructor(
    private readonly barrier: NonNullable<AnyModel['barrier']>,
    private readonly tables: Tables,
    private readonly size: number,
  ) {}

  isOpen(state: Int32Array, actor: number): boolean {
    return this.barrier.isOpen(this.nodesOf(state), actor);
  }

  apply(state: Int32Array, actor: number): void {
    const nodes = this.nodesOf(state);
    for (const [index, node] of nodes.entries()) {
      if (index !== actor) state[index] = this.tables.node(this.barrier.after(node, nodes, actor));
      if (index === actor || !this.barrier.keepsMail(node))
        state[state.length - this.size + index] = EMPTY_INBOX;
    }
  }

  private nodesOf(state: Int32Array): unknown[] {
    const nodes: unknown[] = [];
    for (let index = 0; index < this.size; index++) nodes.push(this.tables.nodes.values[state[index]]);
    return nodes;
  }
}
