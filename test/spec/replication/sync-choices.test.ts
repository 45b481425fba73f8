import { expect, test } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { describeZxid } from '../../../spec/server/zxid.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';

const entries = (text) => (text ? text.split(' ').map((zxid) => ({ zxid: parseZxid(zxid), by: 3 })) : []);

function choicesOf(release, peer, lastZxid, committedLog, log) {
  const leader = {
    epoch: 4,
    lastZxid: parseZxid(lastZxid),
    committedLog: entries(committedLog),
    log: entries(log),
  };
  const choices = releaseRuleSet(release).rules.syncChoices(parseZxid(peer), leader);
  const words = ({ mode, zxid, writes }) =>
    [mode, describeZxid(zxid), ...writes.map((write) => `+${describeZxid(write.zxid)}`)].join(' ');
  return choices.map(words).join(' or ');
}

// biome-ignore format: a table
test.each([
  // The learner and its zxid; the leader's zxid, committedLog and log; the choices of 3.9.5 and of 3.4.14.
  ['is level', '1.2', '1.2', '1.1 1.2', '1.1 1.2', 'diff 1.2', 'diff 1.2'],
  ['is ahead', '1.3', '2.0', '1.1 1.2', '1.1 1.2', 'trunc 1.2', 'trunc 1.2'],
  ['is ahead at counter 0', '2.0', '3.0', '1.1 1.2', '1.1 1.2', 'snap 3.0', 'trunc 1.2'],
  ['is ahead of an empty committedLog', '1.3', '1.2', '', '', 'trunc 1.2', 'snap 1.2'],
  ['is at the last entry', '1.2', '2.0', '1.1 1.2', '1.1 1.2', 'diff 1.2', 'diff 1.2'],
  ['is at an earlier entry', '1.1', '2.1', '1.1 1.2 2.1', '', 'diff 2.1 +1.2 +2.1 or snap 2.1', 'diff 2.1 +1.2 +2.1 or snap 2.1'],
  ['is at counter 0 between entries', '2.0', '2.1', '1.1 2.1', '', 'diff 2.1 +2.1 or snap 2.1', 'trunc 1.1 +2.1 or snap 2.1'],
  ['is in a hole of an epoch', '1.2', '1.3', '1.1 1.3', '', 'trunc 1.1 +1.3 or snap 1.3', 'trunc 1.1 +1.3 or snap 1.3'],
  ['has a write that the next epoch left behind', '1.2', '2.1', '1.1 2.1', '', 'snap 2.1', 'trunc 1.1 +2.1 or snap 2.1'],
  ['is within the log files only', '1.1', '1.3', '1.3', '1.1 1.2 1.3', 'snap 1.3 or diff 1.3 +1.2 +1.3', 'snap 1.3'],
  ['is below the log files', '1.1', '1.3', '1.3', '1.2 1.3', 'snap 1.3', 'snap 1.3'],
  ['has no data', '-1', '1.1', '1.1', '1.1', 'snap 1.1', 'snap 1.1'],
])('a learner that %s', (_, peer, lastZxid, committedLog, log, today, old) => {
  const choices = ['3.9.5', '3.4.14'].map((release) => choicesOf(release, peer, lastZxid, committedLog, log));
  expect(choices).toEqual([today, old]);
});

test('only 3.5 makes a DIFF from log files that end below the committedLog', () => {
  const choices = ['3.5.10', '3.6.0'].map((release) => choicesOf(release, '1.1', '1.4', '1.4', '1.1 1.2'));
  expect(choices).toEqual(['snap 1.4 or diff 1.4 +1.2 +1.4', 'snap 1.4']);
});
