import { hashWords } from './hash.js';
import { Rows } from './rows.js';

const MOVED_AT_ONCE = 32;

/** Numbers each distinct tuple of integers from 0, in typed arrays. A `Set` would stop at 2^24 entries. */
export class TupleStore {
  readonly rows: Rows;
  /**
   * 0 for a free slot. Otherwise the low bits, under the table's mask, are the row plus 1, and the high
   * bits are those of its hash, which saves fetching most rows that do not match.
   */
  private slots = new Int32Array(1024);
  /** Only so that the compiler keeps the reads of `prefetch`. */
  fetched = 0;

  constructor(readonly width: number) {
    this.rows = new Rows(width);
  }

  get size(): number {
    return this.rows.length;
  }

  /** The number of the tuple in the first `width` values. It is new if it equals the earlier `size`. */
  intern(values: Int32Array, hash = hashWords(values, this.width)): number {
    const { slots, rows } = this;
    const mask = slots.length - 1;
    let index = hash & mask;
    for (let slot = slots[index]; slot !== 0; slot = slots[index]) {
      if (((slot ^ hash) & ~mask) === 0 && rows.equals((slot & mask) - 1, values)) return (slot & mask) - 1;
      index = (index + 1) & mask;
    }
    const row = rows.push(values);
    slots[index] = (hash & ~mask) | (row + 1);
    if (rows.length > slots.length * 0.75) this.grow();
    return row;
  }

  /** Reads what look-ups of these hashes will need. No read waits for another, so their cache misses overlap. */
  prefetch(hashes: ArrayLike<number>, count: number): void {
    const { slots, rows } = this;
    const mask = slots.length - 1;
    let fetched = 0;
    for (let at = 0; at < count; at++) fetched ^= slots[hashes[at] & mask];
    for (let at = 0; at < count; at++) {
      const slot = slots[hashes[at] & mask];
      if (slot !== 0 && ((slot ^ hashes[at]) & ~mask) === 0) fetched ^= rows.at((slot & mask) - 1, 0);
    }
    this.fetched = fetched & 1;
  }

  private grow(): void {
    const slots = new Int32Array(this.slots.length * 2);
    const mask = slots.length - 1;
    const values = new Int32Array(this.width);
    const hashes = new Int32Array(MOVED_AT_ONCE);
    this.slots = slots;
    for (let first = 0; first < this.size; first += MOVED_AT_ONCE) {
      const count = Math.min(MOVED_AT_ONCE, this.size - first);
      for (let at = 0; at < count; at++) {
        this.rows.read(first + at, values);
        hashes[at] = hashWords(values, this.width);
      }
      this.prefetch(hashes, count);
      for (let at = 0; at < count; at++) {
        let index = hashes[at] & mask;
        while (slots[index] !== 0) index = (index + 1) & mask;
        slots[index] = (hashes[at] & ~mask) | (first + at + 1);
      }
    }
  }
}
