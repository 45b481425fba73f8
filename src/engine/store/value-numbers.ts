import { mix } from './hash.js';
import { MISSING, PairTable } from './pair-table.js';

/**
 * Numbers each distinct piece of plain data from 0: primitives, arrays, plain objects, and maps with
 * primitive keys. The order of fields and of entries does not count. It builds no text, and a part that
 * two values share as one object is not looked into.
 */
export class ValueNumbers {
  private readonly values: unknown[] = [];
  /** By hash, and by rank among the values with that hash. */
  private readonly numbers = new PairTable();

  numberOf(value: unknown): number {
    const hash = this.hashOf(value);
    for (let rank = 0; ; rank++) {
      const number = this.numbers.get(hash, rank);
      if (number === MISSING) return this.numbers.set(hash, rank, this.values.push(value) - 1);
      if (areEqual(value, this.values[number])) return number;
    }
  }

  private hashOf(value: unknown): number {
    if (typeof value === 'number') return value | 0;
    if (typeof value === 'object') return value === null ? -2 : this.hashOfObject(value);
    if (typeof value === 'string') return hashOfText(value);
    if (typeof value === 'bigint') return hashOfBigint(value);
    if (typeof value === 'boolean' || value === undefined) return value ? -3 : -4;
    throw new TypeError(`a ${typeof value} is not plain data`);
  }

  /** Fields and entries are summed, so that their order does not count. */
  private hashOfObject(value: object): number {
    let hash = 0;
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) hash = mix(hash + 1, this.hashOf(value[at]));
    } else if (value.constructor === Object) {
      for (const name in value)
        hash = (hash + pairHash(hashOfText(name), this.hashOf(value[name as keyof object]))) | 0;
    } else if (value instanceof Map) {
      for (const [key, entry] of value) hash = (hash + pairHash(this.hashOf(key), this.hashOf(entry))) | 0;
    } else throw new TypeError(`a ${value.constructor?.name} is not plain data`);
    return hash;
  }
}

/** Hashes only the length and two characters, which tells most field names and most values apart. */
function hashOfText(text: string): number {
  return text.length < 2 ? text.length : (text.length << 14) + (text.charCodeAt(0) << 7) + text.charCodeAt(1);
}

const LONG = new BigInt64Array(1);
const HALVES = new Int32Array(LONG.buffer);

/** `Number` would call into the runtime. */
function hashOfBigint(value: bigint): number {
  LONG[0] = value;
  return pairHash(HALVES[0], HALVES[1]);
}

function pairHash(first: number, second: number): number {
  return mix(Math.imul(first, 0x85ebca6b), second);
}

function areEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
  if (Array.isArray(a) || Array.isArray(b))
    return Array.isArray(a) && Array.isArray(b) && haveEqualItems(a, b);
  if (a instanceof Map || b instanceof Map)
    return a instanceof Map && b instanceof Map && haveEqualEntries(a, b);
  let fields = 0;
  for (const name in a) {
    const other = b[name as keyof object];
    if (!areEqual(a[name as keyof object], other) || (other === undefined && !(name in b))) return false;
    fields++;
  }
  for (const _ in b) fields--;
  return fields === 0;
}

function haveEqualItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (!areEqual(a[at], b[at])) return false;
  return true;
}

function haveEqualEntries(a: ReadonlyMap<unknown, unknown>, b: ReadonlyMap<unknown, unknown>): boolean {
  if (a.size !== b.size) return false;
  for (const [key, entry] of a) if (!b.has(key) || !areEqual(entry, b.get(key))) return false;
  return true;
}
