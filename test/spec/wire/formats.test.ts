// The tables of docs/reference/wire.md. real-jars.slow.test.ts holds the same functions to ZooKeeper's classes.
import { expect, test } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { describeReleases, RELEASES } from '../../../spec/releases/versions.js';
import { makeVote } from '../../../spec/server/vote.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { decodeLearnerInfo, encodeLearnerInfo } from '../../../spec/wire/learner-info.js';
import { decodeNotification, encodeNotification } from '../../../spec/wire/notification.js';
import { decodeOpening, encodeOpening } from '../../../spec/wire/opening.js';

const VOTE = makeVote({ leader: 3, zxid: makeZxid(4, 5), peerEpoch: 7 }, 6, 'LEADING');
const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** Each answer, with the releases that give it. */
function byRelease(answerOf) {
  const answers = RELEASES.map((release) => answerOf(releaseRuleSet(release).rules));
  const giving = (answer) => describeReleases(RELEASES.filter((_, at) => answers[at] === answer));
  return Object.fromEntries(answers.map((answer) => [giving(answer), answer]));
}

test('each release writes its own notification', () => {
  const vote = '00000002 0000000000000003 0000000400000005 0000000000000006'.replaceAll(' ', '');
  expect(byRelease((rules) => hex(encodeNotification(rules.notificationFormat(), VOTE, 'é')))).toEqual({
    '3.3.6': vote,
    '3.4.0 to 3.4.5': `${vote}0000000000000007`,
    '3.4.6 to 3.4.14': `${vote}000000000000000700000001`,
    '3.5.0 to master': `${vote}00000000000000070000000200000002c3a9`,
  });
});

// biome-ignore format: a table
test.each([
  ['28-bytes', { '3.3.6': '- - -', '3.4.0 to 3.4.5': '4 - -', '3.4.6 to master': '4 0 -' }],
  ['36-bytes', { '3.3.6': '- - -', '3.4.0 to 3.4.5': '7 - -', '3.4.6 to 3.4.14': '7 0 -', '3.5.0 to 3.5.7, 3.6.0': 'fatal', '3.5.8 to 3.5.10, 3.6.1 to master': 'dropped' }],
  ['40-bytes', { '3.3.6': '- - -', '3.4.0 to 3.4.5': '7 - -', '3.4.6 to 3.4.14': '7 1 -', '3.5.0 to master': '7 0 -' }],
  ['versioned', { '3.3.6': '- - -', '3.4.0 to 3.4.5': '7 - -', '3.4.6 to 3.4.14': '7 2 -', '3.5.0 to master': '7 2 text' }],
])('the peerEpoch, version and configuration that each release reads in %s', (format, table) => {
  const readBy = (rules) => {
    const read = decodeNotification(encodeNotification(format, VOTE, 'text'), rules);
    if (typeof read === 'string') return read;
    expect(read).toMatchObject({ state: 'LEADING', leader: 3, zxid: VOTE.zxid, round: 6 });
    return [read.peerEpoch, read.version, read.config].map((field) => field ?? '-').join(' ');
  };
  expect(byRelease(readBy)).toEqual(table);
});

// biome-ignore format: a table
test.each([
  ['id', { '3.3.6 to master': '3' }],
  ['address', { '3.3.6 to 3.4.5': 'refused', '3.4.6 to 3.4.14': '3', '3.5.0 to master': '3,a:1' }],
  ['addresses', { '3.3.6 to 3.4.5, 3.5.1 to 3.5.10': 'refused', '3.4.6 to 3.5.0': '3', '3.6.0 to master': '3,a:1,b:2' }],
])('what each release reads in an opening of the format %s', (format, table) => {
  const bytes = encodeOpening(format, { id: 3, addresses: ['a:1', 'b:2'] });
  const readBy = (rules) => {
    const opening = decodeOpening(bytes, rules.openingReader());
    return opening ? [opening.id, ...opening.addresses].join() : 'refused';
  };
  expect(byRelease(readBy)).toEqual(table);
  expect(decodeOpening(bytes.slice(0, -1), 'all-addresses')).toBeNull();
});

test('a leader reads only those fields of FOLLOWERINFO that both releases have', () => {
  const read = (learner, leader) => decodeLearnerInfo(encodeLearnerInfo(learner, 3, 9n), leader);
  expect(read('config-version', 'config-version')).toEqual({ id: 3, protocol: 0x10000, configVersion: 9n });
  for (const ends of [
    ['protocol', 'config-version'],
    ['config-version', 'protocol'],
  ])
    expect(read(...ends)).toEqual({ id: 3, protocol: 0x10000 });
  for (const ends of [
    ['id', 'protocol'],
    ['protocol', 'id'],
  ])
    expect(read(...ends)).toEqual({ id: 3, protocol: 1 });
});
