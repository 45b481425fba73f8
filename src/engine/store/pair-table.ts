import { mix } from './hash.js';

export const MISSING = -1;

/** A map from two integers to one that is not negative: the cache behind every memoised function. */
export class PairTable {
  /** Triples of first key, second key, and value plus 1. */
  private cells = new Int32Array(3 * 256);
  private mask = 255;
  private size = 0;

  get(first: number, second: number): number {
    return this.cells[this.find(first, second) + 2] - 1;
  }

  /** Returns the value. */
  set(first: number, second: number, value: number): number {
    const { cells } = this;
    const at = this.find(first, second);
    if (cells[at + 2] === 0) this.size++;
    cells[at] = first;
    cells[at + 1] = second;
    cells[at + 2] = value + 1;
    if (this.size > this.mask * 0.6) this.grow();
    return value;
  }

  private find(first: number, second: number): number {
    const { cells, mask } = this;
    let index = mix(mix(0, first), second) & mask;
    while (cells[index * 3 + 2] !== 0 && (cells[index * 3] !== first || cells[index * 3 + 1] !== second)) {
      index = (index + 1) & mask;
    }
    return index * 3;
  }

  private grow(): void {
    const old = this.cells;
    this.cells = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;
    this.size = 0;
    for (let at = 0; at < old.length; at += 3)
      if (old[at + 2] !== 0) this.set(old[at], old[at + 1], old[at + 2] - 1);
  }
}
