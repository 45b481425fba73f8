// Bringing a learner to the leader's history: `Learner.syncWithLeader` and `Leader.waitForNewLeaderAck`.

import { activateAfterSync, activateOnLeader } from '../membership/activation.js';
import { withPending } from '../membership/adoption.js';
import { hasChanged } from '../membership/change.js';
import { heedsOracle, withForwardingFollower } from '../oracle/verifier.js';
import { lastSeen } from '../server/configuration.js';
import { withId } from '../server/ensemble.js';
import type { Leader, Learner } from '../server/roles.js';
import { historyInMemory, type View, withDiskInMemory } from '../server/server.js';
import { SYNC_TASKS, type SyncMode, type SyncPlan, type SyncTask } from '../server/session.js';
import { voteOf } from '../server/vote.js';
import { zxidToHex } from '../server/zxid.js';
import { partyOf } from '../wire/wire.js';
import { count, enterEpoch, withDisk, withSession } from './epochs.js';
import { receivedBy, syncedZxid } from './received.js';
import type { HandshakeContext, HandshakeEvent, HandshakeStep } from './step.js';

/** The learner receives the leader's history, and stores it now if nothing else may come first. */
export function sync(
  leader: Leader,
  before: Learner,
  mode: SyncMode,
  context: HandshakeContext,
): HandshakeStep {
  const received = receivedBy(leader, before, mode);
  const rules = context.rulesOf(before);
  const appliedLate = mode === 'diff' && !rules.appliesDiffWhenLogged();
  const whole = rules.syncPlan(mode, before.state === 'OBSERVING');
  const plan = rules.storesEpochs() ? whole : without(whole, 'store-epoch');
  // NEWLEADER carries the last configuration that the leader has seen, committed or not.
  const syncing = withSession(withPending(before, lastSeen(leader.disk)), {
    phase: 'syncing',
    plan: received ? plan : without(plan, 'store-history'),
    received: received && appliedLate ? { ...received, appliedLate } : received,
  });
  const stored = readyTasks(syncing.session.plan).join() === 'store-history';
  const learner = stored ? storeHistory(finish(syncing, 'store-history')) : syncing;
  const event = { kind: 'synced', mode, zxid: zxidToHex(syncedZxid(leader, before, mode)), stored } as const;
  return { leader: startForwarding(leader, learner, context), learner, event };
}

export function startForwarding(leader: Leader, { id, state }: Learner, context: HandshakeContext): Leader {
  const { change, quorum } = context;
  if (state === 'FOLLOWING' && heedsOracle(context)) return withForwardingFollower(leader, id, quorum);
  if (change?.by !== 'reconfig' || state !== 'FOLLOWING' || hasChanged(leader, change.to)) return leader;
  return withSession(leader, { forwarding: withId(leader.session.forwarding ?? [], id) });
}

export function readyTasks(plan: SyncPlan): SyncTask[] {
  return SYNC_TASKS.filter((task) => plan[task]?.length === 0);
}

export function doSyncTask(
  leader: Leader,
  before: Learner,
  task: SyncTask,
  context: HandshakeContext,
): HandshakeStep {
  const { epoch } = leader.session;
  const learner = finish(before, task);
  switch (task) {
    case 'store-history': {
      const stored = storeHistory(learner);
      return {
        leader,
        learner: stored,
        event: { kind: 'history-stored', zxid: zxidToHex(stored.disk.zxid) },
      };
    }
    case 'store-epoch':
      return { leader, learner: storeEpoch(learner, epoch, context), event: { kind: 'epoch-stored', epoch } };
    case 'ack-new-leader': {
      const late = leader.session.phase === 'established';
      const event: HandshakeEvent = { kind: 'new-leader-acked', late };
      return {
        learner,
        ...(late ? { leader, event } : tryToEstablish(count(leader, learner, context), event, context)),
      };
    }
    case 'up-to-date': {
      // From here on the server is running, so that a give-up would fast-forward its memory over its log.
      const lags = learner.applied !== undefined || learner.lastZxid < learner.disk.zxid;
      const active = activateAfterSync(lags ? withDiskInMemory(learner) : learner);
      const synced = active.session.phase === 'orphaned' ? active : refreshVote(active, epoch, context);
      return { leader, learner: synced, event: { kind: 'up-to-date', epoch } };
    }
  }
}

/** `Leader.lead`: it writes currentEpoch without waiting for any learner, and acknowledges NEWLEADER itself. */
export function storeLeaderEpoch(before: Leader, context: HandshakeContext): HandshakeStep {
  const { epoch } = before.session;
  const leader = count(storeEpoch(before, epoch, context), before, context);
  return tryToEstablish(leader, { kind: 'epoch-stored', epoch }, context);
}

/** A leader that does not count has done its part once the epoch is on its disk. */
export function owesOwnAck({ id, disk, session }: Leader, { rules, quorum }: HandshakeContext): boolean {
  if (session.phase !== 'new-leader-acks') return false;
  return rules.countsInHandshake(id, quorum, session.phase, false)
    ? !session.counted.includes(id)
    : rules.storesEpochs() && disk.currentEpoch !== session.epoch;
}

/** `startZkServer` runs on the leader's own thread, so never before the leader's own acknowledgement. */
export function tryToEstablish(
  before: Leader,
  otherwise: HandshakeEvent,
  context: HandshakeContext,
): HandshakeStep {
  const { counted, epoch } = before.session;
  if (owesOwnAck(before, context) || !context.rules.newLeaderQuorum(counted, context.quorum)) {
    return { leader: before, event: otherwise };
  }
  const established = enterEpoch(withSession(before, { phase: 'established', counted: [] }));
  const leader = refreshVote(activateOnLeader(established, counted, established.lastZxid), epoch, context);
  return { leader, event: { kind: 'established', epoch, quorum: counted } };
}

function storeHistory(learner: Learner): Learner {
  const { received, plan } = learner.session;
  if (!received) return learner;
  const { log, zxid, appliedLate, memoryZxid } = received;
  const stored = withSession(withDisk(learner, { log, zxid }), { received: null });
  if (plan['up-to-date'] === undefined) return withDiskInMemory(stored);
  if (appliedLate) return { ...stored, applied: historyInMemory(learner) };
  // A TRUNC rebuilds memory from all that the log keeps, and only then sets memory's zxid to the target.
  return { ...withDiskInMemory(stored), lastZxid: memoryZxid ?? zxid };
}

export function storeEpoch<T extends Leader | Learner>(view: T, epoch: number, context: HandshakeContext): T {
  return context.rulesOf(view).storesEpochs() ? withDisk(view, { currentEpoch: epoch }) : view;
}

/** `QuorumPeer.updateElectionVote`. */
export function refreshVote<T extends View>(view: T, epoch: number, context: HandshakeContext): T {
  const refreshed = voteOf(context.rulesOf(view).updateElectionVote(view.currentVote, epoch));
  const keepsOld = context.wire?.needsBcVote(partyOf(view));
  return { ...view, currentVote: keepsOld ? { ...refreshed, bcVote: voteOf(view.currentVote) } : refreshed };
}

function finish(learner: Learner, task: SyncTask): Learner {
  const plan = without(learner.session.plan, task);
  return withSession(learner, {
    plan,
    phase: Object.keys(plan).length > 0 ? learner.session.phase : 'serving',
  });
}

/** What waited for a task that is skipped now waits for all that the task waited for. */
function without(plan: SyncPlan, gone: SyncTask): SyncPlan {
  const waitsFor = (before: readonly SyncTask[], task: SyncTask): boolean =>
    task !== gone &&
    (before.includes(task) || (before.includes(gone) && Boolean(plan[gone]?.includes(task))));
  const left: { [Task in SyncTask]?: SyncTask[] } = {};
  for (const task of SYNC_TASKS) {
    const before = plan[task];
    if (before && task !== gone) left[task] = SYNC_TASKS.filter((other) => waitsFor(before, other));
  }
  return left;
}
