import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AnyNetwork } from '../../src/engine/network/any-network.js';
import { MessageFilter } from '../../src/engine/network/message-set.js';
import { EMPTY_INBOX } from '../../src/engine/network/network.js';
import { Buckets } from '../../src/engine/store/buckets.js';
import { hashWords, mix } from '../../src/engine/store/hash.js';
import { IntList } from '../../src/engine/store/int-list.js';
import { ListStore } from '../../src/engine/store/list-store.js';
import { MISSING, PairTable } from '../../src/engine/store/pair-table.js';
import { TupleStore } from '../../src/engine/store/tuple-store.js';
import { WordLists } from '../../src/engine/store/word-lists.js';
import { seeded } from '../support/seeded.js';

/** Mostly small, so that keys recur, and now and then too wide for 16 bits. */
function words(seed, count, range) {
  const edges = fc.constantFrom(-1, 2 ** 16 - 1, 2 ** 16, 2 ** 31 - 1, -(2 ** 31));
  const word = fc.oneof({ weight: 5000, arbitrary: fc.nat(range) }, { weight: 1, arbitrary: edges });
  return fc.sample(word, { seed, numRuns: count, unbiased: true });
}

describe('against a Map', () => {
  it('a tuple store numbers tuples alike, across pages and growth', () => {
    const property = fc.property(
      fc.nat(),
      fc.constantFrom([1, 40_000], [2, 200], [5, 8]),
      (seed, [width, range]) => {
        const [store, naive] = [new TupleStore(width), new Map()];
        const all = Int32Array.from(words(seed, 20_000 * width, range));
        for (let at = 0; at < all.length; at += width) {
          const key = all.subarray(at, at + width).join();
          if (!naive.has(key)) naive.set(key, naive.size);
          if (store.intern(all.subarray(at)) !== naive.get(key)) return false;
        }
        const row = new Int32Array(width);
        const isKept = ([key, id]) => {
          store.rows.read(id, row);
          return row.join() === key;
        };
        return store.size === naive.size && [...naive].every(isKept);
      },
    );
    fc.assert(property, seeded(6));
  });

  it('a pair table has the last value of each pair, and no other', () => {
    const property = fc.property(fc.nat(), (seed) => {
      const [table, naive] = [new PairTable(), new Map()];
      const all = words(seed, 40_000, 150);
      for (let at = 0; at < all.length; at += 2) {
        const [first, second] = [all[at], all[at + 1]];
        if (table.get(first, second) !== (naive.get(`${first},${second}`) ?? MISSING)) return false;
        naive.set(`${first},${second}`, table.set(first, second, at % 7));
      }
      return true;
    });
    fc.assert(property, seeded(3));
  });
});

it('a tuple store tells apart tuples whose hashes are equal', () => {
  const byHash = new Map();
  let pair = null;
  for (let count = 0; !pair; count++) {
    const tuple = Int32Array.of(count, mix(1, count), mix(2, count), 0);
    const hash = hashWords(tuple, 4);
    if (byHash.has(hash)) pair = [byHash.get(hash), tuple];
    byHash.set(hash, tuple);
  }
  const store = new TupleStore(4);
  expect([...pair, ...pair].map((tuple) => store.intern(tuple))).toEqual([0, 1, 0, 1]);
});

it('a list of integers keeps its values across pages', () => {
  const list = new IntList();
  const values = words(1, 40_000, 2 ** 31 - 1);
  expect(values.every((value, at) => list.push(value) === at)).toBe(true);
  expect(values.every((value, at) => list.get(at) === value)).toBe(true);
});

it('an inbox of the any network is a set, with one number for each set', () => {
  const messages = fc.array(fc.oneof(fc.nat(130), fc.constantFrom(0, 31, 32, 63, 64)), { maxLength: 8 });
  const property = fc.property(messages, messages, (some, others) => {
    const network = new AnyNetwork();
    const inboxOf = (list) => list.reduce((inbox, message) => network.add(inbox, message), EMPTY_INBOX);
    const both = inboxOf([...some, ...others]);
    expect(network.contents(inboxOf(some))).toEqual([...new Set(some)].sort((a, b) => a - b));
    expect(inboxOf([...others, ...some])).toBe(both);
    expect(network.selector((message) => some.includes(message))(both)).toBe(inboxOf(some));
    expect(network.includes(both, inboxOf(some))).toBe(true);
    expect(network.includes(inboxOf(some), both)).toBe(others.every((message) => some.includes(message)));
  });
  fc.assert(property, seeded(300));
});

it('lists of words and of items get one number each, across pages and growth', () => {
  const [lists, items, naive] = [new WordLists(), new ListStore((item) => item & 3), new Map()];
  const all = Int32Array.from(words(1, 20_000, 9));
  const slices = Array.from(all, (_, at) => all.subarray(at, at + (at % 7))).concat(all, all.subarray(1));
  for (const slice of [...slices, ...slices]) {
    const numbers = [lists.intern(slice, slice.length), items.intern([...slice])].join();
    if (!naive.has(slice.join())) naive.set(slice.join(), numbers);
    if (naive.get(slice.join()) !== numbers) expect.fail(`${slice} has two numbers`);
  }
  for (const side of [0, 1])
    expect(new Set([...naive.values()].map((numbers) => numbers.split(',')[side])).size).toBe(naive.size);
});

it('a filter asks once about each message that it meets, and about no other', () => {
  const asked = [];
  const filter = new MessageFilter((message) => asked.push(message) && message % 2 === 1);
  expect([filter.keptOf(2, 0b0110), filter.keptOf(2, (1 << 31) | 0b0011)]).toEqual([
    0b0010,
    (1 << 31) | 0b0010,
  ]);
  expect(asked).toEqual([65, 66, 64, 95]);
});

it('each bucket keeps its own entries as others grow and shrink', () => {
  const buckets = new Buckets(2);
  const naive = Array.from({ length: 10 }, () => []);
  while (buckets.size < naive.length) buckets.addBucket();
  for (const [at, die] of fc.sample(fc.noBias(fc.nat(29)), { seed: 1, numRuns: 20_000 }).entries()) {
    const bucket = die % 10;
    if (die >= 10) {
      const place = buckets.extend(bucket);
      buckets.words.set(place, at);
      buckets.words.set(place + 1, ~at);
      naive[bucket].push(at, ~at);
    } else if (naive[bucket].length > 2) {
      buckets.remove(bucket, buckets.startOf(bucket));
      naive[bucket].splice(0, 2, ...naive[bucket].splice(-2));
    }
  }
  const contentsOf = (bucket) =>
    Array.from({ length: buckets.endOf(bucket) - buckets.startOf(bucket) }, (_, at) =>
      buckets.words.get(buckets.startOf(bucket) + at),
    );
  expect(naive.map((_, bucket) => contentsOf(bucket))).toEqual(naive);
});
