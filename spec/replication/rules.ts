import type { NewLeaderTask } from '../server/replica.js';
import type { SyncMode } from '../server/session.js';
import type { Zxid } from '../server/zxid.js';
import { type LeaderData, type SyncChoice, syncChoices } from './sync-choices.js';

/** `drain` logs all that is queued. A queue that is not drained is logged at any later time, or never. */
export const SHUTDOWN_STEPS = ['drain', 'fast-forward', 'rebuild'] as const;
export type ShutdownStep = (typeof SHUTDOWN_STEPS)[number];

export interface Leaving {
  readonly leads: boolean;
  /** It is an established leader, or a learner that has had UPTODATE. */
  readonly serves: boolean;
  /** The mode of a sync that has not reached NEWLEADER. */
  readonly interrupted: SyncMode | null;
}

/** The choices of the sync at the depth `replicated`. Each is a pure function of its arguments. */
export interface ReplicationRules {
  /**
   * `LearnerHandler.syncFollower`: each way in which the leader may sync a learner that reports `peerZxid`, the
   * usual one first. With none, it closes the connection.
   */
  syncChoices(peerZxid: Zxid, leader: LeaderData): readonly SyncChoice[];
  /** `Learner.syncWithLeader`: does the first packet of a DIFF set memory's zxid, ahead of its writes? */
  diffSetsZxid(): boolean;
  /** `Learner.syncWithLeader`: does this sync go straight into memory, and from there into a snapshot? */
  syncEndsInSnapshot(mode: SyncMode): boolean;
  /** `Learner.syncWithLeader`: what a learner does about NEWLEADER, in order, after that snapshot. */
  newLeaderTasks(observes: boolean): readonly NewLeaderTask[];
  /** `Learner.syncWithLeader`: does a COMMIT with no proposal pending throw? */
  throwsOnBareCommit(): boolean;
  /** `Learner.syncWithLeader`: do the writes that a sync applies join the committedLog, with no gap allowed? */
  keepsSyncContinuous(): boolean;
  /** `ZooKeeperServer.shutdown`: what becomes of the queue and of memory when a session ends, in order. */
  shutdownSteps(leaving: Leaving): readonly ShutdownStep[];
}

export function replicationRules(): ReplicationRules {
  return {
    syncChoices: (peerZxid, leader) => syncChoices(peerZxid, leader),

    diffSetsZxid: () => false,

    syncEndsInSnapshot: (mode) => mode !== 'diff',

    newLeaderTasks: (observes) =>
      observes ? ['store-epoch', 'ack'] : ['log-committed', 'store-epoch', 'ack'],

    throwsOnBareCommit: () => true,

    keepsSyncContinuous: () => true,

    shutdownSteps({ serves, interrupted }) {
      if (serves) return ['drain', 'fast-forward'];
      return interrupted === 'snap' ? ['rebuild'] : [];
    },
  };
}

export const REPLICATION_RULE_NAMES = Object.keys(replicationRules()) as readonly (keyof ReplicationRules)[];
