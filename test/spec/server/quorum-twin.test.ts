import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import {
  includesQuorum,
  isMonotone,
  minimalQuorums,
  quorumOf,
  subsetsOf,
} from '../../../spec/server/quorum.js';
import { ensembles, naiveIsQuorum, naiveMinimal, powerSet } from '../../support/naive-quorum.js';

const forAll = (check) => fc.assert(fc.property(ensembles, check), { seed: 2888, numRuns: 400 });
const weighted = (...groups) => ({
  voters: groups.flatMap((weights) => Object.keys(weights).map(Number)),
  observers: [],
  groups: groups.map((weights, id) => ({
    id,
    members: Object.entries(weights).map(([member, weight]) => ({ id: Number(member), weight })),
  })),
});

describe('against the naive twin', () => {
  test('contains', () =>
    forAll((ensemble) => {
      const quorum = quorumOf(ensemble);
      const sets = powerSet(ensemble.voters);
      expect(sets.filter((set) => quorum.contains(set))).toEqual(
        sets.filter((set) => naiveIsQuorum(ensemble, set)),
      );
    }));

  test('minimalQuorums, in order', () =>
    forAll((ensemble) => {
      const expected = naiveMinimal(ensemble.voters, (set) => naiveIsQuorum(ensemble, set));
      expect(minimalQuorums(quorumOf(ensemble))).toEqual(expected);
    }));

  test('includesQuorum, which passes over observers', () =>
    forAll((ensemble) => {
      const quorum = quorumOf(ensemble);
      const sets = powerSet(ensemble.voters);
      expect(sets.filter((set) => includesQuorum(quorum, [...set, ...ensemble.observers]))).toEqual(
        sets.filter((set) => powerSet(set).some((inner) => naiveIsQuorum(ensemble, inner))),
      );
    }));

  test('where isMonotone says so, one more voter never undoes a quorum', () =>
    forAll((ensemble) => {
      fc.pre(isMonotone(quorumOf(ensemble)));
      const undone = powerSet(ensemble.voters)
        .filter((set) => naiveIsQuorum(ensemble, set))
        .filter((set) => ensemble.voters.some((id) => !naiveIsQuorum(ensemble, [...set, id])));
      expect(undone).toEqual([]);
    }));

  test('the random ensembles are of every kind', () => {
    const quorums = fc.sample(ensembles, { seed: 2888, numRuns: 400 }).map((e) => [e, quorumOf(e)]);
    const count = (isOfKind) => quorums.filter(([ensemble, quorum]) => isOfKind(ensemble, quorum)).length;
    expect(count(({ groups }) => !groups)).toBeGreaterThan(20);
    expect(count(({ groups }) => groups?.length > 2)).toBeGreaterThan(20);
    expect(count((_, quorum) => !isMonotone(quorum))).toBeGreaterThan(20);
    expect(count((_, quorum) => minimalQuorums(quorum).length === 0)).toBeGreaterThan(20);
  });
});

test.each([
  [1, 1],
  [2, 2],
  [3, 2],
  [4, 3],
  [5, 3],
])('a majority of %i is %i', (size, needed) => {
  const sizes = minimalQuorums(quorumOf(majorityEnsemble(size))).map((quorum) => quorum.length);
  expect(new Set(sizes)).toEqual(new Set([needed]));
});

test('an id counts once', () => {
  expect(quorumOf(majorityEnsemble(3)).contains([1, 1])).toBe(false);
  expect(quorumOf(weighted({ 1: 1, 2: 1, 3: 1 })).contains([1, 1])).toBe(false);
});

test('a majority counts a stranger, as QuorumMaj does, and groups do not', () => {
  expect(quorumOf(majorityEnsemble(3)).contains([1, 9])).toBe(true);
  expect(includesQuorum(quorumOf(majorityEnsemble(3)), [1, 9])).toBe(false);
  expect(quorumOf(weighted({ 1: 1, 2: 1, 3: 1 })).contains([1, 9])).toBe(false);
});

test('weights', () => {
  expect([1, 2, 9].map(quorumOf(weighted({ 1: 3, 2: 0 })).weight)).toEqual([3, 0, 0]);
  expect(quorumOf(majorityEnsemble(3)).weight(2)).toBe(1);
});

test('half of a negative total rounds towards zero', () => {
  expect(minimalQuorums(quorumOf(weighted({ 1: 0, 2: -1 })))).toEqual([]);
  expect(minimalQuorums(quorumOf(weighted({ 1: 0, 2: -2 })))).toEqual([[1]]);
});

test('a group whose weights cancel is not counted, but can be won', () => {
  expect(minimalQuorums(quorumOf(weighted({ 1: 1, 2: -1 }, { 3: 1 })))).toEqual([[1], [3]]);
});

test('an oracle never grants', () => {
  const quorum = quorumOf({ ...majorityEnsemble(2), oracle: true });
  expect([quorum.oracle, minimalQuorums(quorum)]).toEqual([true, [[1, 2]]]);
});

test('subsetsOf gives each subset once, the empty one first', () => {
  expect(subsetsOf(['a', 'b'])).toEqual([[], ['a'], ['b'], ['a', 'b']]);
});
