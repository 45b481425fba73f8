import fc from 'fast-check';
import { expect, test } from 'vitest';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { disjointQuorums, fatalLosses, quorumTable } from '../../../src/features/config/quorum-table.js';
import { ensembles, naiveIsQuorum, naiveMinimal, powerSet } from '../../support/naive-quorum.js';

const SEEDED = { seed: 3888, numRuns: 200 };
const quorumsOf = (ensemble) => powerSet(ensemble.voters).filter((set) => naiveIsQuorum(ensemble, set));
const areDisjoint = (a, b) => !a.some((id) => b.includes(id));

test('the fatal losses are the smallest sets that meet every quorum', () => {
  const property = fc.property(ensembles, (ensemble) => {
    const quorums = quorumsOf(ensemble);
    const isFatal = (lost) => !quorums.some((quorum) => areDisjoint(quorum, lost));
    expect(fatalLosses(quorumTable(ensemble))).toEqual(naiveMinimal(ensemble.voters, isFatal));
  });
  fc.assert(property, SEEDED);
});

test('disjoint quorums are found exactly when there are some', () => {
  const majorities = fc
    .subarray([1, 2, 3, 4, 5], { minLength: 1 })
    .map((voters) => ({ voters, observers: [] }));
  const pairs = fc.oneof(
    fc.tuple(majorities, majorities),
    ensembles.map((ensemble) => [ensemble, ensemble]),
  );
  const property = fc.property(pairs, ([left, right]) => {
    const found = disjointQuorums(quorumTable(left), quorumTable(right));
    const exists = quorumsOf(left).some((a) => quorumsOf(right).some((b) => areDisjoint(a, b)));
    expect(found !== undefined).toBe(exists);
    if (found)
      expect(naiveIsQuorum(left, found[0]) && naiveIsQuorum(right, found[1]) && areDisjoint(...found)).toBe(
        true,
      );
  });
  fc.assert(property, SEEDED);
});

test('from three voters, adding one keeps the quorums overlapping, and adding two does not', () => {
  const [three, four, five] = [3, 4, 5].map((size) => quorumTable(majorityEnsemble(size)));
  expect(disjointQuorums(three, four)).toBeUndefined();
  expect(disjointQuorums(three, five)).toEqual([
    [1, 2],
    [3, 4, 5],
  ]);
});
