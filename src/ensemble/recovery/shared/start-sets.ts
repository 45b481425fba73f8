import { Interner } from '../../../engine/store/interner.js';
import { MISSING, PairTable } from '../../../engine/store/pair-table.js';

export const NO_STARTS = 0;
export const ALL_STARTS = 1;

/**
 * Numbers the sets of the start states that one search stands for. A start state is its index. A search
 * meets only a few thousand different sets, so each operation is worked out once and then looked up.
 */
export class StartSets {
  private readonly bits = new Interner<bigint>((bits) => bits.toString(32));
  private readonly intersections = new PairTable();
  private readonly unions = new PairTable();
  private readonly differences = new PairTable();

  constructor(private readonly size: number) {
    this.where(() => false);
    this.where(() => true);
  }

  where(test: (start: number) => boolean): number {
    const digits = Array.from({ length: this.size }, (_, start) => Number(test(start)));
    return this.bits.intern(BigInt(`0b${digits.reverse().join('')}`));
  }

  intersection(a: number, b: number): number {
    if (a === ALL_STARTS || a === b || b === NO_STARTS) return b;
    if (b === ALL_STARTS || a === NO_STARTS) return a;
    const known = this.intersections.get(a, b);
    if (known !== MISSING) return known;
    return this.intersections.set(a, b, this.bits.intern(this.bits.values[a] & this.bits.values[b]));
  }

  union(a: number, b: number): number {
    if (a === NO_STARTS || a === b) return b;
    if (b === NO_STARTS) return a;
    const known = this.unions.get(a, b);
    if (known !== MISSING) return known;
    return this.unions.set(a, b, this.bits.intern(this.bits.values[a] | this.bits.values[b]));
  }

  without(set: number, removed: number): number {
    if (set === NO_STARTS || removed === NO_STARTS) return set;
    if (set === removed) return NO_STARTS;
    const known = this.differences.get(set, removed);
    if (known !== MISSING) return known;
    return this.differences.set(
      set,
      removed,
      this.bits.intern(this.bits.values[set] & ~this.bits.values[removed]),
    );
  }

  /** In rising order. */
  startsIn(set: number): number[] {
    const digits = [...this.bits.values[set].toString(2)].reverse();
    return digits.flatMap((digit, start) => (digit === '1' ? start : []));
  }
}
