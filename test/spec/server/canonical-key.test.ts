import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalKey, sameValue } from '../../../spec/server/canonical-key.js';

// Few leaves, so that values are often equal or nearly so.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(1, 1n, '1', '1,', '', true, null, undefined),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b'), tie('value'), { noNullPrototype: true }),
    fc.array(fc.tuple(fc.nat(1), tie('value')), { maxLength: 2 }).map((entries) => new Map(entries)),
  ),
}));

test('two values have one key exactly when they are equal', () => {
  const values = fc.sample(value, { seed: 1, numRuns: 300 });
  const agree = (a, b) =>
    [sameValue(a, b), canonicalKey(a) === canonicalKey(b)].every((is) => is === isDeepStrictEqual(a, b));
  const wrong = values.flatMap((a) => values.filter((b) => !agree(a, b)));
  expect(wrong).toEqual([]);
});

test('the order of fields and of entries does not matter', () => {
  const key = (entries) => canonicalKey([Object.fromEntries(entries), new Map(entries)]);
  const entries = Object.entries({ a: 1, b: 2 });
  expect(key(entries)).toBe(key(entries.toReversed()));
});

test('a value that it cannot look into is refused', () => {
  for (const opaque of [new Set([1]), () => 1])
    expect(() => canonicalKey({ opaque })).toThrow('no canonical key');
});
