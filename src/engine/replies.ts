import type { Edge } from './edge.js';
import type { Machine } from './machine.js';
import { MessageFilter } from './network/message-set.js';
import { EMPTY_INBOX } from './network/network.js';
import { PairMemo, remembered } from './store/memo.js';

/** The answers that a node gives without changing at all. On `any`, sending them early loses nothing. */
export class Replies {
  private readonly byMessage = new PairMemo((node, message) =>
    this.machine.edgesOf(node, message, EMPTY_INBOX).filter((edge) => edge.reply),
  );
  private readonly filters = new Map<number, MessageFilter>();

  constructor(private readonly machine: Machine) {}

  /** The node whose replies stand for this one's. */
  representativeOf(node: number): number {
    return this.machine.tables.representatives[node] ?? node;
  }

  toMessage(listener: number, message: number): readonly Edge[] {
    return this.byMessage.get(this.representativeOf(listener), message);
  }

  /** A filter that keeps the messages which this node answers. */
  answeredBy(listener: number): MessageFilter {
    const node = this.representativeOf(listener);
    const isAnswered = (message: number): boolean => this.toMessage(node, message).length > 0;
    return remembered(this.filters, node, () => new MessageFilter(isAnswered));
  }
}
