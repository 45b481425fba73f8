// What the handshake did before each of its changes. `history.ts` says which releases have which.

import { type HandshakeRules, HISTORY_FIRST, HISTORY_LAST, isAhead } from '../handshake/rules.js';
import { hasEntry, reachesBackTo, syncModes } from '../handshake/sync-modes.js';
import { lastZxidOf } from '../server/disk.js';
import { counterOf, epochOf } from '../server/zxid.js';
import type { Overrides } from './rule-set.js';

type Old = Partial<HandshakeRules>;

/** No epoch is stored or agreed on: a leader takes the one after its last zxid's. */
export const epochFromZxid: Old = {
  nextEpoch: (_tentative, _reporter, leader) => epochOf(leader.lastZxid) + 1,
  epochQuorum: (counted, leader) => counted.includes(leader.id),
  answerEpoch: (offered, self) => (offered < epochOf(self.lastZxid) ? 'refused' : 'accepted'),
  checkEpochAck: () => 'counted',
  storesEpochs: () => false,
  boot: (disk) => disk,
};

/** A report that equals the tentative epoch does not raise it. */
export const equalReportIgnored: Old = {
  nextEpoch: (tentative, { disk }) => (disk.acceptedEpoch > tentative ? disk.acceptedEpoch + 1 : tentative),
};

export const observersAlwaysCount: Old = {
  countsInHandshake: () => true,
};

export const observersCountForEpoch: Old = {
  countsInHandshake: (id, quorum, phase) => phase !== 'new-leader-acks' || quorum.voters.includes(id),
};

/**
 * The leader never looks an id up in its own file. For NEWLEADER it goes by how the learner connected.
 * A rules file may leave `observes` out, and the leader's file then stands in for the learner's.
 */
export const anyFollowerCountsInHandshake: Old = {
  countsInHandshake: (id, quorum, phase, observes = !quorum.voters.includes(id)) =>
    phase !== 'new-leader-acks' || !observes,
};

/** `QuorumMaj.containsQuorum` only measures the set, so a follower that the leader's file lacks counts. */
export const anyFollowerCountsInBroadcast: Old = {
  countsInBroadcast: (_id, _quorum, observes) => !observes,
};

export const voteNeverRefreshed: Old = {
  updateElectionVote: (vote) => vote,
};

export const acksWithNoData: Old = {
  checkEpochAck(ack, leader) {
    if (ack.currentEpoch === -1) return 'not-counted';
    return isAhead(ack, leader) ? 'ahead' : 'counted';
  },
};

export const leadsWithoutSnapshot: Old = {
  snapshotsBeforeLeading: () => false,
};

/**
 * Only the committedLog is read, so an empty one means a SNAP. Neither counter 0 nor a change of epoch rules
 * out a TRUNC.
 */
export const syncIgnoresEpochs: Old = {
  syncModes(peerZxid, committed, committedZxid) {
    if (peerZxid === committedZxid) return ['diff'];
    if (hasEntry(committed, peerZxid)) return ['diff', 'snap'];
    return reachesBackTo(committed, peerZxid) ? ['trunc', 'snap'] : ['snap'];
  },
};

/**
 * A leader whose committedLog is empty reads its log files, and does not mind that they end below its zxid. So
 * a learner at counter 0 of an epoch in between may be sent an empty DIFF.
 */
export const syncIgnoresGap: Old = {
  syncModes(peerZxid, committed, committedZxid) {
    const isInGap = lastZxidOf(committed) <= peerZxid && peerZxid < committedZxid;
    return isInGap && counterOf(peerZxid) === 0 && reachesBackTo(committed, peerZxid)
      ? ['snap', 'diff']
      : syncModes(peerZxid, committed, committedZxid);
  },
};

/** Every sync ends in a snapshot, so an observer too has a DIFF on disk before it acknowledges NEWLEADER. */
export const diffInSnapshot: Old = {
  syncPlan: () => HISTORY_FIRST,
};

/** A follower treats a DIFF as an observer does. */
export const diffLoggedLast: Old = {
  syncPlan: (mode) => (mode === 'diff' ? HISTORY_LAST : HISTORY_FIRST),
};

/** A follower hands a DIFF to the logging thread after currentEpoch is written, and the ack does not wait for it. */
export const diffLoggedInBackground: Old = {
  syncPlan(mode, observes) {
    if (mode !== 'diff') return HISTORY_FIRST;
    return observes ? HISTORY_LAST : { ...HISTORY_LAST, 'store-history': ['store-epoch'] };
  },
};

/**
 * The COMMITs of a DIFF are only noted until UPTODATE. A server that is not yet running is not
 * fast-forwarded when it shuts down, so one that gives up before UPTODATE keeps its old memory.
 */
export const diffAppliedLast: Old = {
  appliesDiffWhenLogged: () => false,
};

/**
 * The `updatingEpoch` file spans the snapshot and the write of currentEpoch. Only a crash between those two
 * leaves a zxid above currentEpoch, so the model needs no file to know that it is there.
 */
export const markerRepairsEpoch: Overrides = (base) => ({
  boot: (disk) => base.boot({ ...disk, currentEpoch: Math.max(disk.currentEpoch, epochOf(disk.zxid)) }),
});
