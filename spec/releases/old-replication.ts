// What the sync did before each of its changes, at the depth `replicated`. `history.ts` says which releases have which.
import type { ReplicationRules } from '../replication/rules.js';
import { entriesAbove, type SyncChoice, snapOf, syncChoices } from '../replication/sync-choices.js';

type Old = Partial<ReplicationRules>;

/** Only the committedLog is read, and neither counter 0 nor a change of epoch rules out a TRUNC. */
export const choiceIgnoresEpochs: Old = {
  syncChoices(peerZxid, leader) {
    if (peerZxid === leader.lastZxid) return [{ mode: 'diff', zxid: peerZxid, writes: [] }];
    const { committedLog } = leader;
    const previous = committedLog.findLast(({ zxid }) => zxid <= peerZxid);
    if (!previous) return [snapOf(leader)];
    const writes = entriesAbove(peerZxid, committedLog);
    const choice: SyncChoice =
      previous.zxid === peerZxid
        ? { mode: 'diff', zxid: writes.at(-1)?.zxid ?? peerZxid, writes }
        : { mode: 'trunc', zxid: previous.zxid, writes };
    return writes.length > 0 ? [choice, snapOf(leader)] : [choice];
  },
};

export const choiceIgnoresGap: Old = {
  syncChoices: (peerZxid, leader) => syncChoices(peerZxid, leader, false),
};

export const diffRaisesZxid: Old = {
  diffSetsZxid: () => true,
};

export const everySyncIsSnapshotted: Old = {
  syncEndsInSnapshot: () => true,
};

export const bareCommitIsNoted: Old = {
  throwsOnBareCommit: () => false,
};

export const syncSkipsCommittedLog: Old = {
  keepsSyncContinuous: () => false,
};

export const nothingLoggedAtNewLeader: Old = {
  newLeaderTasks: () => ['store-epoch', 'ack'],
};

export const queuedAtNewLeader: Old = {
  newLeaderTasks: (observes) => (observes ? ['store-epoch', 'ack'] : ['store-epoch', 'queue-pending', 'ack']),
};

export const allLoggedAtNewLeader: Old = {
  newLeaderTasks: (observes) => (observes ? ['store-epoch', 'ack'] : ['log-pending', 'store-epoch', 'ack']),
};

export const alwaysRebuilt: Old = {
  shutdownSteps: () => ['drain', 'rebuild'],
};

export const rebuiltAfterServing: Old = {
  shutdownSteps: ({ serves }) => (serves ? ['drain', 'rebuild'] : []),
};

export const neverFastForwarded: Old = {
  shutdownSteps: ({ serves }) => (serves ? ['drain'] : []),
};

export const learnerDrainsLast: Old = {
  shutdownSteps({ leads, serves }) {
    if (!serves) return [];
    return leads ? ['drain', 'fast-forward'] : ['fast-forward', 'drain'];
  },
};

export const loggingThreadSurvives: Old = {
  shutdownSteps({ leads, serves, interrupted }) {
    if (serves) return leads ? ['drain', 'fast-forward'] : ['fast-forward'];
    return interrupted === 'snap' ? ['rebuild'] : [];
  },
};
