import type { Edge } from './edge.js';
import type { Machine } from './machine.js';
import { Sieve } from './network/message-set.js';
import { EMPTY_INBOX } from './network/network.js';
import { MISSING, PairTable } from './store/pair-table.js';

/** The answers that a node gives without changing at all. On `any`, sending them early loses nothing. */
export class Replies {
  private readonly lists: (readonly Edge[])[] = [[]];
  private readonly byMessage = new PairTable();
  private readonly sieves = new Map<number, Sieve>();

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
      list = this.byMessage.set(node, message, edges.length === 0 ? 0 : this.lists.push(edges) - 1);
    }
    return this.lists[list];
  }

  /** Keeps the messages that it answers. */
  sieveOf(listener: number): Sieve {
    const node = this.speakerOf(listener);
    let sieve = this.sieves.get(node);
    if (!sieve) {
      sieve = new Sieve((message) => this.toMessage(node, message).length > 0);
      this.sieves.set(node, sieve);
    }
    return sieve;
  }
}
