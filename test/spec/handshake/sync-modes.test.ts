import { expect, test } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';

/** The first zxid is the end of the history from before the run, and the others are writes. */
function historyOf(text) {
  const [base, ...writes] = text.split(' ').map(parseZxid);
  return { base, writes: writes.map((zxid) => ({ zxid, by: 3 })) };
}

// biome-ignore format: a table
test.each([
  // The learner, its zxid, the leader's history and zxid, and the modes of 3.9.5 and of 3.4.14.
  ['is level with the leader', '1.2', '1.2', '1.2', 'diff', 'diff'],
  ['has the whole history of an established leader', '1.2', '1.2', '2.0', 'diff snap', 'diff snap'],
  ['is behind', '1.1', '1.2 2.1', '2.1', 'diff snap', 'diff snap'],
  ['is behind in the writes of the run', '2.1', '1.2 2.1 2.2', '2.2', 'diff snap', 'diff snap'],
  ['is ahead', '2.2', '1.2 2.1', '2.1', 'trunc', 'trunc snap'],
  ['is ahead by an epoch', '2.1', '1.2', '2.0', 'trunc', 'trunc snap'],
  ['is ahead of an empty history', '1.1', '0', '1.0', 'trunc', 'snap'],
  ['has an empty disk', '0', '1.2', '1.2', 'snap', 'snap'],
  ['has lost its data', '-1', '1.2', '1.2', 'snap', 'snap'],
  ['is empty under an established leader that is empty too', '0', '0', '1.0', 'snap', 'snap'],
  ['has a write of an earlier epoch than an empty leader', '1.1', '0', '2.0', 'snap', 'snap'],
  ['is between the history and the leader', '1.3', '1.2', '2.0', 'trunc snap', 'trunc snap'],
  ['has a write that the next epoch left behind', '1.3', '1.2 2.1', '2.1', 'snap', 'trunc snap'],
  ['has a write that is missing within an epoch', '2.2', '1.2 2.1 2.3', '2.3', 'trunc snap', 'trunc snap'],
  ['is at counter 0 before the first entry', '1.0', '0 1.1', '1.1', 'snap', 'snap'],
  ['is at counter 0 between two entries', '2.0', '1.2 2.1', '2.1', 'diff snap', 'trunc snap'],
  ['is at counter 0 after the last entry', '2.0', '1.2', '3.0', 'snap', 'trunc snap'],
  ['is at counter 0 ahead of the leader', '2.0', '1.2', '1.2', 'snap', 'trunc snap'],
])('the modes for a learner that %s', (_learner, peerZxid, history, leaderZxid, today, old) => {
  const modesIn = (release) =>
    releaseRuleSet(release).rules.syncModes(parseZxid(peerZxid), historyOf(history), parseZxid(leaderZxid));
  expect(modesIn('3.9.5').join(' ')).toBe(today);
  expect(modesIn('3.4.14').join(' ')).toBe(old);
});
