import { hashWords } from './hash.js';
import { Rows } from './rows.js';

/** Numbers each distinct tuple of integers from 0, in typed arrays. A `Set` would stop at 2^24 entries. */
export class TupleStore {
  readonly rows: Rows;
  /**
   * 0 for a free slot. Otherwise the low bits, under the table's mask, are the row plus 1, and the high
   * bits are those of its hash, which saves fetching most rows that do not match.
   */
  private slots = new Int32Array(1024);

  constructor(readonly width: number) {
    this.rows = new Rows(width);
  }

  get size(): number {
    return this.rows.length;
  }

  /** The number of the tuple in the first `width` values. It is new if it equals the earlier `size`. */
  intern(values: Int32Array): number {
    const { slots, rows } = this;
    const mask = slots.length - 1;
    const hash = hashWords(values, this.width);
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

  private grow(): void {
    const slots = new Int32Array(this.slots.length * 2);
    const mask = slots.length - 1;
    const values = new Int32Array(this.width);
    for (let row = 0; row < this.rows.length; row++) {
      this.rows.read(row, values);
      const hash = hashWords(values, this.width);
      let index = hash & mask;
      while (slots[index] !== 0) index = (index + 1) & mask;
      slots[index] = (hash & ~mask) | (row + 1);
    }
    this.slots = slots;
  }
}
