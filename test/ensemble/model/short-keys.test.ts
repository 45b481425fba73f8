import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { shortKeys } from '../../../src/ensemble/model/short-keys.js';
import { planWith } from '../../features/check/checking.js';
import { randomWalk } from '../../support/random-walk.js';

/** For each value, the first that has its key. */
function classesOf(values, keyOf) {
  const firsts = new Map();
  return values.map(keyOf).map((key, at) => firsts.get(key) ?? firsts.set(key, at).get(key));
}

function expectCanonical(values) {
  const all = [...values, ...structuredClone(values)];
  expect(classesOf(all, shortKeys())).toEqual(classesOf(all, canonicalKey));
}

it('short keys are equal just when canonical keys are, for values that hash alike too', () => {
  const leaves = [0, 1, 0.5, 2 ** 32, 1n, 2n ** 64n + 1n, 'abc', 'abd', '', true, false, null, undefined];
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...leaves),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('view', 'ballots', 'vies'), tie('value'), { noNullPrototype: true }),
      fc.array(fc.tuple(fc.nat(1), tie('value')), { maxLength: 2 }).map((entries) => new Map(entries)),
    ),
  }));
  expectCanonical(fc.sample(value, { seed: 1, numRuns: 4000 }));
});

it('and for the servers, views and messages of a run', async () => {
  const { first, ruleSet } = await planWith({ zxids: ['1.1', '1.2', '1.2'] });
  const dice = fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed: 1, numRuns: 1000 });
  const { transitions } = randomWalk(first, ruleSet, dice);
  expectCanonical(transitions.flatMap(({ step: { server, sent } }) => [server, server.view, ...sent]));
});

it('a value that they cannot look into is refused', () => {
  for (const opaque of [new Set([1]), () => 1])
    expect(() => shortKeys()({ opaque })).toThrow('not plain data');
});
