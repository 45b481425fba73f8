// Every way in which a release differs from today's rules, and the releases that have it.
import * as connections from './old-connections.js';
import * as election from './old-election.js';
import * as handshake from './old-handshake.js';
import * as replication from './old-replication.js';
import { layerOf, type OldRules } from './old-rules.js';
import * as wire from './old-wire.js';
import type { Layer } from './rule-set.js';
import type { Span } from './versions.js';

/** No two differences of one release override the same rule, so their order does not matter. */
export interface Difference extends Layer {
  readonly says: string;
  /** The ZOOKEEPER issue that ended it, if one did. */
  readonly endedBy: number | null;
  readonly spans: readonly Span[];
}

function difference(old: OldRules, says: string, endedBy: number | null, ...spans: Span[]): Difference {
  return { ...layerOf(old), says, endedBy, spans };
}

const ONLY_3_3: Span = ['3.3.6', '3.3.6'];
const UP_TO_3_4_5: Span = ['3.3.6', '3.4.5'];
const LATE_3_4: Span = ['3.4.6', '3.4.14'];
const EARLY_3_5: Span = ['3.5.0', '3.5.4'];
const BEFORE_3_6: Span = ['3.3.6', '3.5.10'];

// biome-ignore format: a table
export const DIFFERENCES: readonly Difference[] = [
  difference(election.votesWithoutEpochs, 'votes have no peerEpoch', 335, ONLY_3_3),
  difference(election.shortcuts, 'it decides on hearing every voter, or one LEADING vote', 975, ONLY_3_3),
  difference(election.idIgnoresEpoch, 'between equal zxids the id wins, whatever the epochs', 1419, ['3.4.0', '3.4.3']),
  difference(election.leadsInAnyRound, 'it leads on followers of any round', 1514, ['3.3.6', '3.4.3']),
  difference(election.repliesWithOwnRound, 'a decided server answers with its logicalclock', 1732, UP_TO_3_4_5),
  difference(election.strictEquality, 'equal votes agree in every field', 1732, ['3.4.0', '3.4.5']),
  difference(election.strictEquality, 'equal votes agree in every field', 1818, EARLY_3_5),
  difference(election.decisionLosesRound, 'the decided vote has round -1', 1732, UP_TO_3_4_5),
  difference(election.decisionLosesRound, 'the decided vote has round -1', 1818, EARLY_3_5),
  difference(election.blanksOutOfElection, 'outofelection has -1 for zxid and round', 1818, EARLY_3_5),
  difference(election.anyCandidate, 'a vote for a non-voter counts', 2988, ['3.3.6', '3.4.12'], ['3.5.0', '3.5.3']),
  difference(election.leaderOnlyOutOfElection, 'checkLeader reads only outofelection', 3537, BEFORE_3_6),
  difference(election.votesWithNoData, 'zxid -1 votes like any other', 261, BEFORE_3_6),
  difference(election.reloadsDatabase, 'it reloads its data before each election', 2678, ['3.3.6', '3.4.9'], ['3.5.0', '3.5.2']),
  difference(election.adoptsConfigWhenDecided, 'a decided server takes a newer configuration too', 2212, ['3.5.0', '3.5.0']),
  difference(election.noOracle, 'oraclePath is ignored', 3922, ['3.3.6', '3.7.2']),

  difference(handshake.epochFromZxid, "the new epoch is the one after the leader's last zxid", 335, ONLY_3_3),
  difference(handshake.equalReportIgnored, 'a report of the tentative epoch does not raise it', 1343, ['3.4.0', '3.4.2']),
  difference(handshake.voteNeverRefreshed, 'the decided vote keeps its old peerEpoch', 1732, UP_TO_3_4_5),
  difference(handshake.observersAlwaysCount, 'observers count in the whole handshake', 1324, UP_TO_3_4_5),
  difference(handshake.observersCountForEpoch, 'observers count towards the new epoch', 2959, ['3.5.0', '3.5.3']),
  difference(handshake.anyFollowerCountsInHandshake, 'observers count towards the new epoch, and any follower in the whole handshake', 2959, ['3.4.6', '3.4.12']),
  difference(handshake.anyFollowerCountsInBroadcast, "any follower counts towards a commit, whatever the leader's file says", 107, ['3.3.6', '3.4.14']),
  difference(handshake.acksWithNoData, 'the epoch ack of zxid -1 counts', 261, ['3.4.0', '3.5.10']),
  difference(handshake.markerRepairsEpoch, 'boot repairs currentEpoch after a crash in a sync', null, ['3.4.6', '3.4.14']),
  difference(handshake.leadsWithoutSnapshot, 'a new leader takes no snapshot', null, ['3.4.6', '3.4.14']),
  difference(handshake.syncIgnoresEpochs, 'the choice of DIFF, TRUNC or SNAP ignores epochs', 1413, ['3.3.6', '3.4.14']),
  difference(handshake.syncIgnoresGap, "a DIFF may come from log files that end below the leader's zxid", 2418, ['3.5.0', '3.5.10']),
  difference(handshake.diffInSnapshot, 'an observer stores a DIFF before it acks', 2678, ['3.3.6', '3.4.9'], ['3.5.0', '3.5.2']),
  difference(handshake.diffLoggedLast, 'a DIFF is logged after UPTODATE', 3911, ['3.4.10', '3.4.14'], ['3.5.3', '3.5.9'], ['3.6.0', '3.6.2']),
  difference(handshake.diffLoggedInBackground, 'a DIFF is logged in the background', 4785, ['3.5.10', '3.5.10'], ['3.6.3', '3.8.4'], ['3.9.0', '3.9.1']),
  difference(handshake.diffAppliedLast, 'a DIFF reaches memory after UPTODATE', 4394, ['3.4.10', '3.4.14'], ['3.5.3', '3.9.2']),

  difference(replication.choiceIgnoresEpochs, 'only the committedLog is read for a sync, and epochs are ignored', 1413, ['3.3.6', '3.4.14']),
  difference(replication.choiceIgnoresGap, 'log files are read for a sync even if they end below the committedLog', 2418, ['3.5.0', '3.5.10']),
  difference(replication.diffRaisesZxid, "the first packet of a DIFF sets memory's zxid", 2355, ['3.3.6', '3.4.10'], ['3.5.0', '3.5.3']),
  difference(replication.everySyncIsSnapshotted, 'a DIFF too goes into memory, and then into a snapshot', 2678, ['3.3.6', '3.4.9'], ['3.5.0', '3.5.2']),
  difference(replication.bareCommitIsNoted, 'a COMMIT with no proposal pending does not throw', 2172, ['3.3.6', '3.5.2']),
  difference(replication.syncSkipsCommittedLog, "a sync's writes stay out of the committedLog", 4925, ['3.3.6', '3.9.3']),
  difference(replication.nothingLoggedAtNewLeader, 'nothing is logged at NEWLEADER', 3911, ['3.3.6', '3.5.9'], ['3.6.0', '3.6.2']),
  difference(replication.queuedAtNewLeader, 'proposals are queued at NEWLEADER, after currentEpoch', 4785, ['3.5.10', '3.5.10'], ['3.6.3', '3.8.4'], ['3.9.0', '3.9.1']),
  difference(replication.allLoggedAtNewLeader, 'every proposal is logged at NEWLEADER, and none applied', 4394, ['3.8.5', '3.8.6'], ['3.9.2', '3.9.2']),
  difference(replication.alwaysRebuilt, 'memory is rebuilt after every session', 1907, ['3.3.6', '3.4.6'], ['3.5.0', '3.5.0']),
  difference(replication.rebuiltAfterServing, 'memory is rebuilt after a session that served', 2678, ['3.4.7', '3.4.9'], ['3.5.1', '3.5.2']),
  difference(replication.neverFastForwarded, 'memory is not fast-forwarded after a session', 2845, ['3.4.10', '3.4.11'], ['3.5.3', '3.5.3']),
  difference(replication.learnerDrainsLast, "a learner's queue is logged after its memory is fast-forwarded", 3642, ['3.4.12', '3.4.14'], ['3.5.4', '3.5.9'], ['3.6.0', '3.6.2']),
  difference(replication.loggingThreadSurvives, "a learner's logging thread outlives its session", 4712, ['3.5.10', '3.5.10'], ['3.6.3', '3.9.2']),

  difference(connections.longSendQueues, 'a send queue holds 100, and a new connection always repeats', null, ONLY_3_3),
  difference(connections.wildcardIsCalledBack, 'a wildcard address is called back', 2164, ['3.5.0', '3.5.7'], ['3.6.0', '3.6.0']),

  difference(wire.notificationsOf28Bytes, 'a notification has 28 bytes', 335, ONLY_3_3),
  difference(wire.notificationsOf36Bytes, 'a notification has 36 bytes', 1808, ['3.4.0', '3.4.5']),
  difference(wire.notificationsOf40Bytes, 'a notification has 40 bytes', null, LATE_3_4),
  difference(wire.oldPeersGetBcVote, 'a peer that sends no version is told the vote as elected', null, LATE_3_4),
  difference(wire.shortNotificationIsFatal, 'a notification that ends too soon kills the receiver thread', 3769, ['3.3.6', '3.5.7'], ['3.6.0', '3.6.0']),
  difference(wire.opensWithId, "a connection opens with the caller's id alone", 107, ['3.3.6', '3.4.14']),
  difference(wire.readsOnlyAnId, 'it hangs up on any other opening', 1633, UP_TO_3_4_5),
  difference(wire.skipsCallersAddress, "it skips a caller's address", null, LATE_3_4),
  difference(wire.skipsUnknownOpening, 'it keeps only the id of an opening with several addresses', 2186, ['3.5.0', '3.5.0']),
  difference(wire.refusesSeveralAddresses, 'it hangs up on an opening with several addresses', 3188, ['3.5.1', '3.5.10']),
  difference(wire.learnerSendsOnlyId, 'FOLLOWERINFO has no protocol version', 335, ONLY_3_3),
  difference(wire.learnerSendsNoConfigVersion, 'FOLLOWERINFO has no configuration version', 107, ['3.4.0', '3.4.14']),
];
