// What the handshake did before each of its changes. `history.ts` says which releases have which.

import { type HandshakeRules, HISTORY_FIRST, isAhead } from '../handshake/rules.js';
import { epochOf } from '../server/zxid.js';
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

/** A DIFF takes no snapshot, and is logged only after UPTODATE. */
export const diffLoggedLast: Old = {
  syncPlan: (mode) =>
    mode === 'diff'
      ? { ...HISTORY_FIRST, 'store-epoch': [], 'store-history': ['up-to-date'] }
      : HISTORY_FIRST,
};

/** A DIFF is handed to the logging thread after currentEpoch is written, and the ack does not wait for it. */
export const diffLoggedInBackground: Old = {
  syncPlan: (mode) =>
    mode === 'diff'
      ? { ...HISTORY_FIRST, 'store-epoch': [], 'store-history': ['store-epoch'] }
      : HISTORY_FIRST,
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
