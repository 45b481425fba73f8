import { expect, test } from 'vitest';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { includesQuorum, minimalQuorums, quorumOf } from '../../../spec/server/quorum.js';

/** Each group is its members' weights. Ids run on from 1. */
function grouped(...weights) {
  let last = 0;
  const groups = weights.map((group, at) => ({
    id: at + 1,
    members: group.map((weight) => ({ id: ++last, weight })),
  }));
  return { ...majorityEnsemble(last), groups };
}

test.each([
  ['three voters', majorityEnsemble(3), '1,2 1,3 2,3'],
  ['four voters, of which half is not enough', majorityEnsemble(4), '1,2,3 1,2,4 1,3,4 2,3,4'],
  ['one heavy server', grouped([3, 1, 1]), '1'],
  ['a server of weight 0', grouped([1, 1, 0]), '1,2'],
  ['two groups, which are both needed', grouped([1], [1, 1, 1]), '1,2,3 1,2,4 1,3,4'],
  ['a group of weight 0, which does not count', grouped([1, 1], [0]), '1,2'],
  ['no weight at all', grouped([0, 0]), ''],
])('the minimal quorums of %s', (_, ensemble, expected) => {
  expect(minimalQuorums(quorumOf(ensemble)).join(' ')).toBe(expected);
});

test('includesQuorum leaves out non-voters, and a voter whose negative weight would spoil it', () => {
  expect(includesQuorum(quorumOf({ voters: [1, 2, 3], observers: [4] }), [1, 4])).toBe(false);
  const spoilt = quorumOf(grouped([3, 3, -3]));
  expect([spoilt.contains([1, 3]), includesQuorum(spoilt, [1, 3])]).toEqual([false, true]);
});
