import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TermIndex } from '../../../src/features/logs/story/term-index.js';
import { seeded } from '../../support/seeded.js';

const keys = fc.subarray(['a', 'b', 'c']);
const term = fc.record({
  keys,
  began: fc.option(fc.nat(30), { nil: undefined, freq: 30 }),
  isRemoved: fc.boolean(),
});

test('the index finds a term as near as a look at every term does', () => {
  fc.assert(
    fc.property(fc.array(term, { maxLength: 30, size: 'max' }), keys, fc.nat(30), (terms, wanted, time) => {
      const index = new TermIndex(
        ({ keys }) => keys,
        ({ began }) => began,
      );
      for (const one of terms) index.add(one);
      for (const one of terms) if (one.isRemoved) index.remove(one);
      const fitting = terms.filter((one) => !one.isRemoved && one.keys.some((key) => wanted.includes(key)));
      const distance = ({ began = time }) => Math.abs(began - time);
      const least = Math.min(...fitting.map(distance));
      const nearest = fitting.filter((one) => distance(one) === least);
      expect(nearest.length > 0 ? nearest : [undefined]).toContain(index.nearest(wanted, time));
    }),
    seeded(500),
  );
});

test('among 4,096 like terms, a look-up reads the times of a few', () => {
  let reads = 0;
  const index = new TermIndex(
    () => ['a'],
    ({ began }) => ++reads && began,
  );
  for (let at = 0; at < 4096; at++) index.add({ began: 10 * at });
  reads = 0;
  expect(index.nearest(['a'], 20_004)).toEqual({ began: 20_000 });
  expect(reads).toBeLessThan(50);
});
