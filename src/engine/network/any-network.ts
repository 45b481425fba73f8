import { WordLists } from '../store/word-lists.js';
import { firstIn, MessageFilter, MessageSet } from './message-set.js';
import { EMPTY_INBOX, type Network } from './network.js';

/**
 * A message once sent can be delivered at any time, any number of times, or never: an inbox is a set.
 * It is kept as the position and the bits of each word that is not 0.
 */
export class AnyNetwork implements Network {
  private readonly lists = new WordLists();
  private readonly set = new MessageSet();
  private pairs = new Int32Array(16);

  add(inbox: number, message: number): number {
    this.read(inbox, this.set);
    return this.set.add(message) ? this.numberOf(this.set) : inbox;
  }

  offers(inbox: number): readonly number[] {
    return this.contents(inbox);
  }

  take(inbox: number): number {
    return inbox;
  }

  contents(inbox: number): readonly number[] {
    const page = this.lists.pageOf(inbox);
    const start = this.lists.startOf(inbox);
    const messages: number[] = [];
    for (let at = start + 1; at <= start + page[start]; at += 2)
      for (let bits = page[at + 1]; bits !== 0; bits &= bits - 1) messages.push(firstIn(page[at], bits));
    return messages;
  }

  selector(keep: (message: number) => boolean): (inbox: number) => number {
    const filter = new MessageFilter(keep);
    return (inbox) => {
      const page = this.lists.pageOf(inbox);
      const start = this.lists.startOf(inbox);
      const end = start + page[start];
      // `keeps` may use this network too, so every call of it is made before the shared set is written to.
      for (let at = start + 1; at <= end; at += 2) filter.keptOf(page[at], page[at + 1]);
      this.set.clear();
      for (let at = start + 1; at <= end; at += 2)
        this.set.setWord(page[at], filter.keptOf(page[at], page[at + 1]));
      return this.numberOf(this.set, inbox);
    };
  }

  includes(inbox: number, part: number): boolean {
    const { lists } = this;
    const large = lists.pageOf(inbox);
    const small = lists.pageOf(part);
    const first = lists.startOf(part) + 1;
    let match = lists.startOf(inbox) + 1;
    const end = match + large[match - 1];
    for (let at = first; at < first + small[first - 1]; at += 2) {
      while (match < end && large[match] < small[at]) match += 2;
      if (match === end || large[match] !== small[at] || (small[at + 1] & ~large[match + 1]) !== 0)
        return false;
    }
    return true;
  }

  union(inbox: number, other: number): number {
    this.read(inbox, this.set);
    for (const message of this.contents(other)) this.set.add(message);
    return this.numberOf(this.set, other);
  }

  /**
   * ORs the inbox's words into a few, like a Bloom filter. An inbox that includes it sets at least these
   * bits.
   */
  sketch(inbox: number, into: Int32Array): void {
    const page = this.lists.pageOf(inbox);
    const start = this.lists.startOf(inbox);
    for (let at = start + 1; at <= start + page[start]; at += 2)
      into[page[at] & (into.length - 1)] |= page[at + 1];
  }

  read(inbox: number, into: MessageSet): void {
    const page = this.lists.pageOf(inbox);
    const start = this.lists.startOf(inbox);
    into.clear();
    for (let at = start + 1; at <= start + page[start]; at += 2) into.setWord(page[at], page[at + 1]);
  }

  /** The number of the inbox with these messages. If it is `likely`, that saves a look-up. */
  numberOf(set: MessageSet, likely = EMPTY_INBOX): number {
    if (this.pairs.length < 2 * set.end) this.pairs = new Int32Array(4 * set.end);
    const { pairs, lists } = this;
    let length = 0;
    for (let position = 0; position < set.end; position++) {
      if (set.wordAt(position) === 0) continue;
      pairs[length++] = position;
      pairs[length++] = set.wordAt(position);
    }
    return lists.equals(likely, pairs, length) ? likely : lists.intern(pairs, length);
  }
}
