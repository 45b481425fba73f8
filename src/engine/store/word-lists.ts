import { hashWords } from './hash.js';

const PAGE_BITS = 14;
const PAGE_SIZE = 1 << PAGE_BITS;

/**
 * Keeps each distinct list of 32-bit integers once, as its length and then its words. A list's number is its
 * address, and the empty list's is 0.
 */
export class WordLists {
  private readonly pages = [new Int32Array(PAGE_SIZE)];
  private used = 1;
  /** Pairs of a hash and an address, which is 0 in a free slot. */
  private slots = new Int32Array(2 * 256);
  private size = 0;

  pageOf(list: number): Int32Array {
    return this.pages[list >>> PAGE_BITS];
  }

  /** Where its length is, in its page. */
  startOf(list: number): number {
    return list & (PAGE_SIZE - 1);
  }

  /** Whether it is the first `length` of these words. */
  equals(list: number, words: Int32Array, length: number): boolean {
    const page = this.pageOf(list);
    const start = this.startOf(list);
    if (page[start] !== length) return false;
    for (let at = 0; at < length; at++) if (page[start + 1 + at] !== words[at]) return false;
    return true;
  }

  intern(words: Int32Array, length: number): number {
    if (length === 0) return 0;
    const { slots } = this;
    const mask = slots.length - 2;
    const hash = hashWords(words, length);
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask)
      if (slots[slot] === hash && this.equals(slots[slot + 1], words, length)) return slots[slot + 1];
    const list = this.append(words, length);
    slots[slot] = hash;
    slots[slot + 1] = list;
    if (++this.size > slots.length * 0.35) this.grow();
    return list;
  }

  private append(words: Int32Array, length: number): number {
    if (this.used + length >= PAGE_SIZE) {
      this.pages.push(new Int32Array(Math.max(PAGE_SIZE, length + 1)));
      this.used = 0;
    }
    const list = ((this.pages.length - 1) << PAGE_BITS) | this.used;
    if (list < 0) throw new RangeError('too many lists to number');
    const page = this.pageOf(list);
    page[this.used++] = length;
    for (let at = 0; at < length; at++) page[this.used++] = words[at];
    return list;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 2;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let slot = old[at] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[at];
      slots[slot + 1] = old[at + 1];
    }
    this.slots = slots;
  }
}
