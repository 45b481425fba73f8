// Which steps of this depth have which of the hazards in `spec/cluster/hazards.ts`.
import { lastSeen } from '../server/configuration.js';
import { hasWrite } from '../server/disk.js';
import type { Entry } from '../server/replica.js';
import { isLearner, type Leader, type Learner } from '../server/roles.js';
import type { View } from '../server/server.js';
import { counterOf, epochOf, type Zxid } from '../server/zxid.js';
import { filesOf, hasEntry, memoryOf, restored } from './database.js';
import { broadcastOf } from './handlers.js';
import { leavingOf } from './shutdown.js';
import type { Hazard } from './step.js';
import type { SyncChoice } from './sync-choices.js';

/** For a leader that makes this choice for a learner at `peerZxid`. */
export function hazardsOfChoice(leader: Leader, peerZxid: Zxid, choice: SyncChoice): Hazard[] {
  const { writes, committedLog } = memoryOf(leader);
  const from = choice.mode === 'trunc' ? choice.zxid : peerZxid;
  const to = choice.writes.at(-1)?.zxid ?? from;
  const skipped = writes.find(
    (write) => write.zxid > from && write.zxid < to && !hasEntry(choice.writes, write),
  );
  // A rules file may leave out a write that the leader could have sent, and that is no known hazard.
  if (!skipped || hasEntry(committedLog, skipped)) return [];
  if (committedLog.some(({ zxid }) => zxid < skipped.zxid)) return ['hole-in-committed-log'];
  return hasEntry(filesOf(leader.disk).log, skipped) ? [] : ['hole-in-log'];
}

/** For a learner that has gone from `before` to `after` by this leader's TRUNC to `target`. */
export function hazardsOfTrunc(before: Learner, after: View, leader: Leader, target: Zxid): Hazard[] {
  const { log, snapshot } = filesOf(after.disk);
  // An entry above the target may stay in the log, but the learner's votes no longer tell of it.
  const disowned = filesOf(before.disk).log.filter(({ zxid }) => zxid > target);
  const hazards: (Hazard | false)[] = [
    disowned.some((write) => reliesOn(leader, before, write)) && 'acked-write-truncated',
    snapshot !== null && snapshot.zxid > target
      ? 'snapshot-above-trunc'
      : log.some(({ zxid }) => zxid > target) && 'trunc-target-absent',
  ];
  return hazards.filter((hazard) => hazard !== false);
}

/** Whether the leader has counted this learner's ACK of the write, or may yet. A commit forgets who acknowledged. */
function reliesOn(leader: Leader, { id, state }: Learner, write: Entry): boolean {
  const { epoch, committed, outstanding } = leader.session;
  if (state !== 'FOLLOWING' || epochOf(write.zxid) !== epoch) return false;
  return (
    hasWrite(committed, write) ||
    outstanding.some((entry) => entry.write.zxid === write.zxid && entry.acks.includes(id)) ||
    broadcastOf(leader).handlers.some((handler) => handler.id === id && handler.acks.includes(write.zxid))
  );
}

/** For a server that has gone from `before` to `after` by a crash or a give-up. */
export function hazardsOfLeaving(before: View, after: View): Hazard[] {
  const onDisk = restored(filesOf(after.disk)).writes;
  const hazard =
    unstoredHistory(before, onDisk) ??
    (after.memory && (memoryBehind(before, after, onDisk) ?? memoryAhead(before, after, onDisk)));
  return hazard ? [hazard] : [];
}

function unstoredHistory(before: View, onDisk: readonly Entry[]): Hazard | undefined {
  const intake = isLearner(before) ? before.session.intake : undefined;
  const hasEntered =
    intake && ['new-leader', 'serving'].includes(intake.stage) && !intake.tasks.includes('store-epoch');
  if (!hasEntered || !intake.unstored || hasEntry(onDisk, intake.unstored)) return undefined;
  if (before.state === 'FOLLOWING')
    return intake.tasks.includes('ack') ? 'epoch-before-history' : 'ack-before-history';
  // An observer always logs a DIFF late, which matters only once a quorum may rest on its disk.
  const isPromoted = lastSeen(before.disk)?.ensemble.voters.includes(before.id);
  return isPromoted ? 'observer-epoch-before-history' : undefined;
}

function memoryBehind(before: View, after: View, onDisk: readonly Entry[]): Hazard | undefined {
  const unapplied = onDisk.filter((write) => write.zxid > after.lastZxid);
  if (unapplied.every((write) => hasEntry(memoryOf(after).writes, write))) return undefined;
  return leavingOf(before).serves ? 'not-fast-forwarded' : 'memory-behind-log';
}

/** Only a session that can have put memory ahead is marked, and not each later one that leaves it so. */
function memoryAhead(before: View, after: View, onDisk: readonly Entry[]): Hazard | undefined {
  const { writes, lateQueue } = memoryOf(after);
  const { interrupted } = leavingOf(before);
  const unstored = writes.filter((write) => !hasEntry(onDisk, write));
  if (unstored.length > 0 && interrupted === 'trunc') return 'partial-trunc-kept';
  if (unstored.length > 0 && interrupted === 'snap') return 'partial-snap-kept';
  if (unstored.some((write) => hasEntry(lateQueue, write))) return 'memory-ahead-of-log';
  const isUnearned = counterOf(after.lastZxid) > 0 && writes.every(({ zxid }) => zxid < after.lastZxid);
  return interrupted === 'diff' && isUnearned ? 'partial-diff-kept' : undefined;
}
