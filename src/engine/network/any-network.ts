import { MISSING, PairTable } from '../store/pair-table.js';
import { TupleStore } from '../store/tuple-store.js';
import { EMPTY_INBOX, type Network } from './network.js';

const REST = 0;
const POSITION = 1;
const BITS = 2;

/**
 * A message once sent can be delivered at any time, any number of times, or never: an inbox is a set.
 * A set is a shared chain of its nonzero 32-bit words, from the highest position down.
 */
export class AnyNetwork implements Network {
  private readonly links = new TupleStore(3);
  private readonly scratch = new Int32Array(3);
  private readonly additions = new PairTable();

  constructor() {
    this.links.intern(this.scratch);
  }

  add(inbox: number, message: number): number {
    const known = this.additions.get(inbox, message);
    if (known !== MISSING) return known;
    return this.additions.set(inbox, message, this.withBits(inbox, message >>> 5, 1 << (message & 31)));
  }

  offers(inbox: number): readonly number[] {
    return this.contents(inbox);
  }

  take(inbox: number): number {
    return inbox;
  }

  contents(inbox: number): readonly number[] {
    const { rows } = this.links;
    const messages: number[] = [];
    for (let link = inbox; link !== EMPTY_INBOX; link = rows.at(link, REST)) {
      const first = rows.at(link, POSITION) * 32;
      for (let bits = rows.at(link, BITS); bits !== 0; bits ^= 1 << highestBit(bits))
        messages.push(first + highestBit(bits));
    }
    return messages.reverse();
  }

  filter(inbox: number, keep: (message: number) => boolean): number {
    return this.selector(keep)(inbox);
  }

  selector(keep: (message: number) => boolean): (inbox: number) => number {
    const { rows } = this.links;
    // By position: the messages that `keep` has been asked about, and those that it kept.
    const asked: number[] = [];
    const wanted: number[] = [];
    const select = (inbox: number): number => {
      if (inbox === EMPTY_INBOX) return inbox;
      const position = rows.at(inbox, POSITION);
      const all = rows.at(inbox, BITS);
      for (let bits = all & ~asked[position]; bits !== 0; bits ^= 1 << highestBit(bits)) {
        if (keep(position * 32 + highestBit(bits))) wanted[position] |= 1 << highestBit(bits);
      }
      asked[position] |= all;
      const kept = all & wanted[position];
      const rest = select(rows.at(inbox, REST));
      if (kept === all && rest === rows.at(inbox, REST)) return inbox;
      return kept === 0 ? rest : this.link(rest, position, kept);
    };
    return select;
  }

  includes(inbox: number, part: number): boolean {
    const { rows } = this.links;
    let large = inbox;
    let small = part;
    while (small !== large && small !== EMPTY_INBOX) {
      if (large === EMPTY_INBOX) return false;
      const lead = rows.at(large, POSITION) - rows.at(small, POSITION);
      if (lead < 0) return false;
      if (lead === 0) {
        if ((rows.at(small, BITS) & ~rows.at(large, BITS)) !== 0) return false;
        small = rows.at(small, REST);
      }
      large = rows.at(large, REST);
    }
    return true;
  }

  private withBits(inbox: number, position: number, bits: number): number {
    const { rows } = this.links;
    const top = inbox === EMPTY_INBOX ? -1 : rows.at(inbox, POSITION);
    if (top < position) return this.link(inbox, position, bits);
    if (top === position) return this.link(rows.at(inbox, REST), position, rows.at(inbox, BITS) | bits);
    return this.link(this.withBits(rows.at(inbox, REST), position, bits), top, rows.at(inbox, BITS));
  }

  private link(rest: number, position: number, bits: number): number {
    this.scratch[REST] = rest;
    this.scratch[POSITION] = position;
    this.scratch[BITS] = bits;
    return this.links.intern(this.scratch);
  }
}

function highestBit(bits: number): number {
  return 31 - Math.clz32(bits);
}
