import { ValueNumbers } from '../../engine/store/value-numbers.js';

/** Keys that are equal just when `canonicalKey`'s are, and much quicker to make. */
export function shortKeys(): (value: unknown) => number {
  const numbers = new ValueNumbers();
  return (value) => numbers.numberOf(value);
}
