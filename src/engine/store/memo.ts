import { MISSING, PairTable } from './pair-table.js';

/** A function of two integers that works out each of its results once. If it throws, nothing is stored. */
export class PairMemo<T> {
  private readonly values: T[] = [];
  private readonly indexes = new PairTable();

  constructor(private readonly compute: (first: number, second: number) => T) {}

  get(first: number, second: number): T {
    const known = this.indexes.get(first, second);
    if (known !== MISSING) return this.values[known];
    const value = this.compute(first, second);
    this.indexes.set(first, second, this.values.push(value) - 1);
    return value;
  }
}

/** The map's value for a key, which is made and stored if the map has none yet. */
export function remembered<Key, T>(known: Map<Key, T>, key: Key, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as T;
}
