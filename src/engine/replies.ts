import type { Edge } from './edge.js';
import type { Machine } from './machine.js';
import { MessageFilter } from './network/message-set.js';
import { EMPTY_INBOX } from './network/network.js';
import { MISSING, PairTable } from './store/pair-table.js';

/** The answers that a node gives without changing at all. On `any`, sending them early loses nothing. */
export class Replies {
  private readonly lists: (readonly Edge[])[] = [[]];
  private readonly byMessage = new PairTable();
  private readonly filters = new Map<number, MessageFilter>();

  constructor(private readonly machine: Machine) {}

  /** The node whose replies stand for this one's. */
  representativeOf(node: number): number {
    return this.machine.tables.representatives[node] ?? node;
  }

  toMessage(listener: number, message: number): readonly Edge[] {
    const node = this.representativeOf(listener);
    let list = this.byMessage.get(node, message);
    if (list === MISSING) {
      const edges = this.machine.edgesOf(node, message, EMPTY_INBOX).filter((edge) => edge.reply);
      list = this.byMessage.set(node, message, edges.length === 0 ? 0 : this.lists.push(edges) - 1);
    }
    return this.lists[list];
  }

  /** Keeps the messages that it answers. */
  answeredBy(listener: number): MessageFilter {
    const node = this.representativeOf(listener);
    let filter = this.filters.get(node);
    if (!filter) {
      filter = new MessageFilter((message) => this.toMessage(node, message).length > 0);
      this.filters.set(node, filter);
    }
    return filter;
  }
}
