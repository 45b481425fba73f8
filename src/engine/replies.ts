import type { Edge } from './edge.js';
import type { Machine } from './machine.js';
import { EMPTY_INBOX } from './network/network.js';
import { ListStore } from './store/list-store.js';
import { MISSING, PairTable } from './store/pair-table.js';

/** The answers that a node gives without changing at all. On `any`, sending them early loses nothing. */
export class Replies {
  private readonly lists = new ListStore<Edge>(({ id }) => id);
  private readonly byMessage = new PairTable();
  private readonly byInbox = new PairTable();

  constructor(private readonly machine: Machine) {}

  /** The node whose replies stand for this one's. */
  speakerOf(node: number): number {
    return this.machine.tables.speakers[node] ?? node;
  }

  toMessage(listener: number, message: number): readonly Edge[] {
    const node = this.speakerOf(listener);
    let list = this.byMessage.get(node, message);
    if (list === MISSING) {
      const edges = this.machine.edgesOf(node, message, EMPTY_INBOX).filter((edge) => edge.reply);
      list = this.byMessage.set(node, message, this.lists.intern(edges));
    }
    return this.lists.values[list];
  }

  toInbox(listener: number, inbox: number): readonly Edge[] {
    const node = this.speakerOf(listener);
    let list = this.byInbox.get(node, inbox);
    if (list === MISSING) {
      const distinct = new Map<number, Edge>();
      for (const message of this.machine.tables.network.offers(inbox)) {
        for (const edge of this.toMessage(node, message))
          if (!distinct.has(edge.effect)) distinct.set(edge.effect, edge);
      }
      list = this.byInbox.set(node, inbox, this.lists.intern([...distinct.values()]));
    }
    return this.lists.values[list];
  }
}
