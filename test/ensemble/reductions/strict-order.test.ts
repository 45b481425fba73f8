import fc from 'fast-check';
import { expect, it } from 'vitest';
import { StrictOrderTest } from '../../../src/ensemble/reductions/strict-order.js';
import { seeded } from '../../support/seeded.js';

const id = fc.integer({ min: 1, max: 3 });
const message = fc
  .record({ from: id, leader: id, round: fc.constantFrom(1, 2) })
  .map((fields) => ({ ...fields, zxid: 0n, peerEpoch: 0, state: 'LOOKING' }));
const keyOf = ({ from, leader, round }, vote) => `${from} ${leader} ${round} ${vote.leader}`;

/** The definition, with nothing kept or shared. */
function isStrict(messages, beats) {
  const beaters = (vote) => messages.filter((other) => other.round === vote.round && beats(other, vote));
  return messages.every(
    (vote) =>
      !beats(vote, vote) &&
      beaters(vote).every((adopted) => beaters(adopted).every((other) => beats(other, vote))),
  );
}

it('a test that is given its messages in parts answers as the definition does for all of them', () => {
  const answers = new Set();
  const flips = fc.array(fc.tuple(message, message), { maxLength: 4 });
  const property = fc.property(fc.array(fc.array(message), { maxLength: 4 }), flips, (parts, pairs) => {
    const flipped = new Set(pairs.map((pair) => keyOf(...pair)));
    const beats = (candidate, vote) => candidate.leader > vote.leader !== flipped.has(keyOf(candidate, vote));
    const test = new StrictOrderTest({ ruleSet: { rules: { totalOrderPredicate: beats } } });
    for (const [at, part] of parts.entries()) {
      const expected = isStrict(parts.slice(0, at + 1).flat(), beats);
      expect(test.passes(part)).toBe(expected);
      answers.add(expected);
    }
  });
  fc.assert(property, seeded(300));
  expect(answers).toEqual(new Set([true, false]));
});
