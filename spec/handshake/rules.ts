import { freeze } from 'immer';
import { type Disk, type Log, makeDisk } from '../server/disk.js';
import type { ServerId } from '../server/ensemble.js';
import type { Quorum } from '../server/quorum.js';
import type { View } from '../server/server.js';
import type { LeaderSession, SyncMode, SyncPlan } from '../server/session.js';
import type { Vote } from '../server/vote.js';
import { epochOf, NO_DATA, type Zxid } from '../server/zxid.js';
import { syncModes } from './sync-modes.js';

/** `StateSummary`: what an ACKEPOCH says. `currentEpoch` is -1 if the epoch had been accepted before. */
export interface EpochAck {
  readonly currentEpoch: number;
  readonly zxid: Zxid;
}

/** What an established leader may do about a late report. `raise-and-step-down` first stores the reported epoch. */
export const REACTIONS = ['go-on', 'step-down', 'raise-and-step-down', 'raise-epoch'] as const;
export type Reaction = (typeof REACTIONS)[number];

/** The choices of the handshake, of writes and of booting. Each is a pure function of its arguments. */
export interface HandshakeRules {
  /** `ZooKeeperServer.loadData`: does a server that begins to lead take a snapshot of its memory? */
  snapshotsBeforeLeading(): boolean;
  /** `Leader.getEpochToPropose`: the tentative epoch, -1 at first, after a server's report. */
  nextEpoch(tentative: number, reporter: View, leader: View): number;
  /**
   * `Leader.isParticipant`: does this server count towards the quorum of this phase? `quorum` is the
   * leader's, and `observes` is whether the server connected as an observer, which its own file decides.
   */
  countsInHandshake(id: ServerId, quorum: Quorum, phase: LeaderSession['phase'], observes?: boolean): boolean;
  /** `Leader.getEpochToPropose` and `waitForEpochAck`: are these enough reports, or enough acks? */
  epochQuorum(counted: readonly ServerId[], leader: View, quorum: Quorum): boolean;
  /** `Leader.getEpochToPropose`: what a leader that is established already does on a learner's report. */
  reactToLateReport(reporter: View, leader: View): Reaction;
  /** `Learner.registerWithLeader`: its answer to the leader's epoch. */
  answerEpoch(offered: number, self: View): 'accepted' | 'repeated' | 'refused';
  /** `Leader.waitForEpochAck`: what the leader makes of an answer, its own included. */
  checkEpochAck(ack: EpochAck, leader: View): 'counted' | 'not-counted' | 'ahead';
  /** `QuorumPeer.setAcceptedEpoch` and `setCurrentEpoch`: are epochs written to disk at all? */
  storesEpochs(): boolean;
  /**
   * `LearnerHandler.syncFollower`: each way in which a leader may sync a learner that reports `peerZxid`, the
   * usual one first. `committed` is the leader's history, and `committedZxid` is the zxid in its memory.
   */
  syncModes(peerZxid: Zxid, committed: Log, committedZxid: Zxid): readonly SyncMode[];
  /** `Learner.syncWithLeader`: what a learner must do before what. `observes` is whether it is an observer. */
  syncPlan(mode: SyncMode, observes?: boolean): Required<SyncPlan>;
  /** `Learner.syncWithLeader`: does a DIFF reach memory as it is logged, or only after UPTODATE? */
  appliesDiffWhenLogged(): boolean;
  /** `Leader.waitForNewLeaderAck`: are these enough acks to establish it? */
  newLeaderQuorum(counted: readonly ServerId[], quorum: Quorum): boolean;
  /** `QuorumPeer.updateElectionVote`: the decided vote after a sync. */
  updateElectionVote(vote: Vote, epoch: number): Vote;
  /** `Leader.lead`: does it move to the new epoch's zxids, and take writes, before it is established? */
  servesBeforeEstablished(): boolean;
  /** `Leader.processAck` and `lead`: does this server count towards a commit, and towards keeping a quorum? */
  countsInBroadcast(id: ServerId, quorum: Quorum, observes: boolean): boolean;
  /** `Leader.tryToCommit`: are these enough acks to commit a write? */
  commitQuorum(acks: readonly ServerId[], quorum: Quorum): boolean;
  /** `QuorumPeer.loadDataBase`: the disk that it starts with, or null if it refuses to start. */
  boot(disk: Disk): Disk | null;
  /** `FileTxnSnapLog.restore`: the disk of a server whose data directory was lost. */
  wipedDisk(): Disk;
}

/** Frozen, because a rules file gets it from `base.syncPlan` and must not change it for every rule set. */
export const HISTORY_FIRST = freeze<Required<SyncPlan>>(
  {
    'store-history': [],
    'store-epoch': ['store-history'],
    'ack-new-leader': ['store-epoch'],
    'up-to-date': ['ack-new-leader'],
  },
  true,
);

/** No snapshot is taken, and the history is logged only after UPTODATE. */
export const HISTORY_LAST = freeze<Required<SyncPlan>>(
  { ...HISTORY_FIRST, 'store-epoch': [], 'store-history': ['up-to-date'] },
  true,
);

export function handshakeRules(): HandshakeRules {
  return {
    snapshotsBeforeLeading: () => true,

    nextEpoch: (tentative, reporter) => Math.max(tentative, reporter.disk.acceptedEpoch + 1),

    countsInHandshake: (id, quorum) => quorum.voters.includes(id),

    epochQuorum: (counted, leader, quorum) => counted.includes(leader.id) && quorum.contains(counted),

    reactToLateReport: () => 'go-on',

    answerEpoch(offered, { disk }) {
      if (offered > disk.acceptedEpoch) return 'accepted';
      return offered === disk.acceptedEpoch ? 'repeated' : 'refused';
    },

    checkEpochAck(ack, leader) {
      if (ack.currentEpoch === -1) return 'not-counted';
      if (isAhead(ack, leader)) return 'ahead';
      return ack.zxid === NO_DATA ? 'not-counted' : 'counted';
    },

    storesEpochs: () => true,

    syncModes,

    syncPlan: (mode, observes) => (mode === 'diff' && observes ? HISTORY_LAST : HISTORY_FIRST),

    appliesDiffWhenLogged: () => true,

    newLeaderQuorum: (counted, quorum) => quorum.contains(counted),

    updateElectionVote: (vote, epoch) => ({ ...vote, peerEpoch: epoch }),

    servesBeforeEstablished: () => false,

    countsInBroadcast: (id, quorum) => quorum.voters.includes(id),

    commitQuorum: (acks, quorum) => quorum.contains(acks),

    boot: (disk) =>
      epochOf(disk.zxid) > disk.currentEpoch || disk.acceptedEpoch < disk.currentEpoch ? null : disk,

    wipedDisk: () => makeDisk(0n),
  };
}

/** `StateSummary.isMoreRecentThan`. */
export function isAhead(ack: EpochAck, leader: View): boolean {
  const { currentEpoch } = leader.disk;
  return ack.currentEpoch > currentEpoch || (ack.currentEpoch === currentEpoch && ack.zxid > leader.lastZxid);
}
