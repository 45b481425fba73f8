import { mix } from './hash.js';
import { MISSING, PairTable } from './pair-table.js';

/** Numbers each distinct list from 0. Items are equal if they are identical, and `wordOf` only places them. */
export class ListStore<Item> {
  readonly values: (readonly Item[])[] = [];
  /** By hash, and by rank among the lists with that hash. */
  private readonly numbers = new PairTable();

  constructor(private readonly wordOf: (item: Item) => number) {}

  /** It keeps a list that is new, which must not be changed afterwards. */
  intern(list: readonly Item[]): number {
    let hash = list.length;
    for (let at = 0; at < list.length; at++) hash = mix(hash, this.wordOf(list[at]));
    for (let rank = 0; ; rank++) {
      const number = this.numbers.get(hash, rank);
      if (number === MISSING) return this.numbers.set(hash, rank, this.values.push(list) - 1);
      if (areIdentical(list, this.values[number])) return number;
    }
  }
}

export function itself(word: number): number {
  return word;
}

function areIdentical<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
