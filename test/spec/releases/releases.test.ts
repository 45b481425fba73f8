import { describe, expect, test } from 'vitest';
import { DIFFERENCES } from '../../../spec/releases/history.js';
import { javaMethodOf } from '../../../spec/releases/java-methods.js';
import { differencesOf, familyOf, releaseRuleSet, releasesLike } from '../../../spec/releases/releases.js';
import { buildRuleSet, extendRuleSet, TODAY } from '../../../spec/releases/rule-set.js';
import { describeReleases, RELEASES, resolveRelease } from '../../../spec/releases/versions.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { quorumOf } from '../../../spec/server/quorum.js';
import { downServer } from '../../../spec/server/server.js';
import { makeVote, notificationOf } from '../../../spec/server/vote.js';
import { makeZxid } from '../../../spec/server/zxid.js';

const quorum = quorumOf({ voters: [1, 2, 3], observers: [4] });
const disk = makeDisk(makeZxid(1, 1));
const vote = (leader, changes = {}) => ({
  ...makeVote({ leader, zxid: disk.zxid, peerEpoch: 1 }, 2),
  ...changes,
});
const from = (sender, leader, changes = {}) => notificationOf(sender, vote(leader, changes));
const self = { ...downServer(1, disk).view, state: 'LOOKING', round: 2, proposal: vote(1) };
const tally = (...votes) => new Map(votes.map((entry) => [entry.from, entry]));
const where = (isTrue) => describeReleases(RELEASES.filter((name) => isTrue(releaseRuleSet(name).rules)));

describe('names', () => {
  test.each([
    ['3.4.14', '3.4.14'],
    ['3.8', '3.8.6'],
    ['3.5', '3.5.10'],
    ['3.5.1', '3.5.1'],
    ['release-3.5.4', '3.5.4'],
    ['3.5.4-beta', '3.5.4'],
    ['v3.9.2', '3.9.2'],
    ['branch-3.7', '3.7.2'],
    [' Master ', 'master'],
  ])('%s is %s', (name, release) => expect(resolveRelease(name)).toBe(release));

  test.each(['3', '3.3.5', '3.9.6', '3.10', '3.90', '4.0.0', ''])('"%s" is no release', (name) => {
    expect(releaseRuleSet(name)).toBeUndefined();
  });

  test('each release has its rule set', () => {
    const having = (family) => describeReleases(RELEASES.filter((release) => familyOf(release) === family));
    expect([...'ABCDE'].map(having)).toEqual([
      '3.3.6',
      '3.4.0 to 3.4.5',
      '3.4.6 to 3.4.14, 3.5.5 to 3.5.10',
      '3.5.0 to 3.5.4',
      '3.6.0 to master',
    ]);
    expect(describeReleases(releasesLike('3.9.5'))).toBe('3.9.4 to master');
    expect(describeReleases(releasesLike('3.8.6'))).toBe('3.8.5 to 3.8.6, 3.9.2');
  });

  test('a rule moves between Java methods', () => {
    const homes = ['3.4.5', '3.4.6', '3.5.0', '3.8.0'].map((release) =>
      javaMethodOf('ooePredicate', release),
    );
    expect(homes.map((home) => home.split('.')[1])).toEqual([
      'lookForLeader',
      'ooePredicate',
      'lookForLeader',
      'receivedFollowingNotification',
    ]);
    expect(javaMethodOf('updateElectionVote', '3.4.5')).toBeNull();
    expect(javaMethodOf('decidesAtOnce', 'master')).toBeNull();
  });
});

// Each range was read off the source at ZooKeeper's release tags.
describe('the releases in which', () => {
  const following = { state: 'FOLLOWING' };
  const leading = from(3, 3, { state: 'LEADING' });
  const decided = { ...self, state: 'FOLLOWING', round: 7, currentVote: vote(3) };
  const diffPlan = (rules, observes) => rules.syncPlan('diff', observes)['store-history'].join();
  const modesInGap = (rules) => rules.syncModes(makeZxid(2, 0), makeDisk(makeZxid(1, 2)).log, makeZxid(3, 0));

  // biome-ignore format: a table
  test.each([
    ['an epoch does not outrank a zxid', '3.3.6', (r) => !r.totalOrderPredicate(vote(1, { peerEpoch: 2, zxid: 0n }), vote(2), quorum)],
    ['an id outranks an epoch', '3.3.6 to 3.4.3', (r) => r.totalOrderPredicate(vote(2), vote(1, { peerEpoch: 2 }), quorum)],
    ['hearing every voter decides', '3.3.6', (r) => r.decidesAtOnce(tally(from(1, 1), from(2, 2), from(3, 3)), vote(3), self, quorum)],
    ['one LEADING vote is enough', '3.3.6', (r) => r.joinsInRound(tally(leading), tally(), leading, self, quorum)],
    ['a first LEADING vote completes a quorum', '3.3.6, 3.6.0 to master', (r) => r.joinsInRound(tally(from(2, 3), leading), tally(), leading, self, quorum)],
    ['it leads in another round', '3.3.6 to 3.4.3', (r) => r.checkLeader(tally(), vote(1, { round: 1 }), self)],
    ['settled votes of two rounds disagree', '3.3.6 to 3.4.5, 3.5.0 to 3.5.4', (r) => !r.sameVote(leading, from(2, 3, { ...following, round: 1 }))],
    ['a decision loses its round', '3.3.6 to 3.4.5, 3.5.0 to 3.5.4', (r) => r.decidedVote(vote(3)).round === -1],
    ['a reply has the logicalclock', '3.3.6 to 3.4.5', (r) => r.replyWhenDecided(from(2, 2), decided).round === 7],
    ['outofelection is blanked', '3.5.0 to 3.5.4', (r) => r.outOfElectionEntry(leading).zxid === -1n],
    ['recvset keeps states', '3.6.0 to master', (r) => r.recvsetEntry(leading).state === 'LEADING'],
    ['a vote for an observer is read', '3.3.6 to 3.4.12, 3.5.0 to 3.5.3', (r) => r.acceptsNotification(from(2, 4), self, quorum)],
    ['zxid -1 votes', '3.3.6 to 3.5.10', (r) => r.acceptsLookingVote(from(2, 2, { zxid: -1n }), self, quorum)],
    ['the database is reloaded', '3.3.6 to 3.4.9, 3.5.0 to 3.5.2', (r) => !r.keepsDatabase()],
    ['there is an oracle', '3.8.0 to master', (r) => r.consultsOracle()],
    ['no epoch is stored', '3.3.6', (r) => !r.storesEpochs()],
    ['an equal report raises nothing', '3.4.0 to 3.4.2', (r) => r.nextEpoch(1, self, self) === 1],
    ['an observer agrees an epoch', '3.3.6 to 3.4.12, 3.5.0 to 3.5.3', (r) => r.countsInHandshake(4, quorum, 'epoch-acks')],
    ['an observer establishes a leader', '3.3.6 to 3.4.5', (r) => r.countsInHandshake(4, quorum, 'new-leader-acks')],
    ['a follower that is not in the file establishes a leader', '3.3.6 to 3.4.12', (r) => r.countsInHandshake(4, quorum, 'new-leader-acks', false)],
    ['a follower that is not in the file commits a write', '3.3.6 to 3.4.14', (r) => r.countsInBroadcast(4, quorum, false)],
    ['a voter that connects as an observer keeps its leader up', '3.5.0 to master', (r) => r.countsInBroadcast(2, quorum, true)],
    ['zxid -1 acks an epoch', '3.3.6 to 3.5.10', (r) => r.checkEpochAck({ currentEpoch: 0, zxid: -1n }, self) === 'counted'],
    ['the vote takes the new epoch', '3.4.6 to master', (r) => r.updateElectionVote(vote(3), 5).peerEpoch === 5],
    ['a zxid above currentEpoch boots', '3.3.6, 3.4.6 to 3.4.14', (r) => r.boot(makeDisk(makeZxid(2, 1), 1, 2)) !== null],
    ['a new leader takes no snapshot', '3.4.6 to 3.4.14', (r) => !r.snapshotsBeforeLeading()],
    ['counter 0 may draw a TRUNC', '3.3.6 to 3.4.14', (r) => modesInGap(r).includes('trunc')],
    ['a DIFF may end below the leader', '3.5.0 to 3.5.10', (r) => modesInGap(r).includes('diff')],
    ['an observer logs a DIFF last', '3.4.10 to 3.4.14, 3.5.3 to master', (r) => diffPlan(r, true) === 'up-to-date'],
    ['a DIFF is logged last', '3.4.10 to 3.4.14, 3.5.3 to 3.5.9, 3.6.0 to 3.6.2', (r) => diffPlan(r) === 'up-to-date'],
    ['a DIFF is logged in the background', '3.5.10, 3.6.3 to 3.8.4, 3.9.0 to 3.9.1', (r) => diffPlan(r) === 'store-epoch'],
    ['a DIFF reaches memory after UPTODATE', '3.4.10 to 3.4.14, 3.5.3 to 3.9.2', (r) => !r.appliesDiffWhenLogged()],
  ])('%s are %s', (_does, releases, isTrue) => expect(where(isTrue)).toBe(releases));
});

describe('layers', () => {
  test('every span names releases, in order', () => {
    for (const [first, last] of DIFFERENCES.flatMap(({ spans }) => spans)) {
      expect(RELEASES).toContain(first);
      expect(RELEASES.indexOf(last)).toBeGreaterThanOrEqual(RELEASES.indexOf(first));
    }
  });

  test('no two differences of a release override the same rule', () => {
    for (const release of RELEASES) {
      const names = differencesOf(release).flatMap((layer) => [
        ...buildRuleSet('', release, [layer]).changed,
      ]);
      expect(names, release).toEqual([...new Set(names)]);
    }
  });

  test('a vote order is vetted exactly where it is a strict order', () => {
    const votes = [1, 2].flatMap((leader) =>
      [1, 2].flatMap((peerEpoch) => [1n, 2n].map((zxid) => vote(leader, { peerEpoch, zxid }))),
    );
    for (const release of RELEASES) {
      const { rules, opaque } = releaseRuleSet(release);
      const beats = (a, b) => rules.totalOrderPredicate(a, b, quorum);
      const isStrict = votes.every(
        (a) =>
          !beats(a, a) && votes.every((b) => votes.every((c) => !beats(a, b) || !beats(b, c) || beats(a, c))),
      );
      expect([...opaque], release).toEqual(isStrict ? [] : ['totalOrderPredicate']);
    }
  });

  test('a rule below calls the override above it', () => {
    const loose = extendRuleSet(TODAY, 'loose', () => ({ sameVote: () => true }));
    const split = tally(from(1, 1), from(2, 2));
    expect(TODAY.rules.termPredicate(split, vote(1), quorum)).toBe(false);
    expect(loose.rules.termPredicate(split, vote(1), quorum)).toBe(true);
    expect([...loose.opaque]).toEqual(['sameVote']);
  });
});
