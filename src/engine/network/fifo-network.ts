import { itself, ListStore } from '../store/list-store.js';
import { MISSING, PairTable } from '../store/pair-table.js';
import type { Network } from './network.js';

/** Each link delivers every message once and in order. An inbox is its queues, by sender. */
export class FifoNetwork implements Network {
  private readonly inboxes = new ListStore(itself);
  private readonly heads: (readonly number[])[] = [];
  private readonly additions = new PairTable();
  private readonly deliveries = new PairTable();

  constructor(private readonly senderOf: (message: number) => number) {
    this.intern([]);
  }

  add(inbox: number, message: number): number {
    const known = this.additions.get(inbox, message);
    if (known !== MISSING) return known;
    const queued = [...this.contents(inbox), message].sort((a, b) => this.senderOf(a) - this.senderOf(b));
    return this.additions.set(inbox, message, this.intern(queued));
  }

  offers(inbox: number): readonly number[] {
    return this.heads[inbox];
  }

  take(inbox: number, message: number): number {
    const known = this.deliveries.get(inbox, message);
    if (known !== MISSING) return known;
    const queued = this.contents(inbox);
    return this.deliveries.set(inbox, message, this.intern(queued.toSpliced(queued.indexOf(message), 1)));
  }

  contents(inbox: number): readonly number[] {
    return this.inboxes.values[inbox];
  }

  selector(keep: (message: number) => boolean): (inbox: number) => number {
    return (inbox) => this.intern(this.contents(inbox).filter(keep));
  }

  private intern(queued: readonly number[]): number {
    const inbox = this.inboxes.intern(queued);
    this.heads[inbox] ??= queued.filter(
      (message, at) => at === 0 || this.senderOf(queued[at - 1]) !== this.senderOf(message),
    );
    return inbox;
  }
}
