import type { AnyModel } from './model.js';
import { AnyNetwork } from './network/any-network.js';
import { FifoNetwork } from './network/fifo-network.js';
import type { Network } from './network/network.js';
import { Interner, type Key } from './store/interner.js';
import { itself, ListStore } from './store/list-store.js';
import { remembered } from './store/memo.js';

/** The numbering of a model's values. Machines that share it can compare each other's numbers. */
export class Tables {
  readonly nodes: Interner<unknown>;
  readonly messages: Interner<unknown>;
  readonly histories: Interner<unknown>;
  readonly tags = new Interner<string>((tag) => tag);
  readonly effects = new ListStore(itself);
  readonly network: Network;
  /** This list and the next three are indexed by node. */
  readonly views: number[] = [];
  readonly partners: (number | undefined)[] = [];
  readonly progress: number[] = [];
  readonly awaited: boolean[] = [];
  /** The first node that answers every message as this one does. Undefined if a message can change the node. */
  readonly representatives: (number | undefined)[] = [];
  /** The sender of each message. */
  readonly senders: number[] = [];
  private readonly viewNumbers: Interner<unknown>;
  private readonly byReplyKey = new Map<Key, number>();

  constructor(
    private readonly model: AnyModel,
    network: 'any' | 'fifo',
  ) {
    const key = (value: unknown): Key => model.key(value);
    this.nodes = new Interner(key);
    this.messages = new Interner(key);
    this.histories = new Interner(key);
    this.viewNumbers = new Interner(key);
    this.network = network === 'any' ? new AnyNetwork() : new FifoNetwork((message) => this.senders[message]);
  }

  node(value: unknown): number {
    const node = this.nodes.intern(value);
    if (node === this.views.length) {
      this.views.push(this.viewNumbers.intern(this.model.viewOf(value)));
      this.partners.push(this.model.partnerOf(value));
      this.progress.push(this.model.progressOf(value));
      this.awaited.push(this.model.isAwaited?.(value) ?? false);
      this.representatives.push(this.representativeOf(node, this.model.replyKeyOf?.(value)));
    }
    return node;
  }

  message(value: unknown): number {
    const message = this.messages.intern(value);
    this.senders[message] = this.model.senderOf(value);
    return message;
  }

  private representativeOf(node: number, replyKey: unknown): number | undefined {
    return replyKey === undefined
      ? undefined
      : remembered(this.byReplyKey, this.model.key(replyKey), () => node);
  }
}
