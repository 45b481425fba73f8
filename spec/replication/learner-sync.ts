// A learner up to UPTODATE: `Learner.syncWithLeader`, one packet at a time.
import { withSession } from '../handshake/epochs.js';
import { refreshVote, storeEpoch } from '../handshake/sync.js';
import { activateAfterSync } from '../membership/activation.js';
import { withPending } from '../membership/adoption.js';
import { versionOf } from '../server/configuration.js';
import type { Entry, Packet } from '../server/replica.js';
import type { Learner } from '../server/roles.js';
import { epochOf, makeZxid, type Zxid, zxidToHex } from '../server/zxid.js';
import { applied, logged, memoryOf, snapshotted, truncated, withMemory } from './database.js';
import { exited, intakeOf, type LearnerStep, threw, withIntake, withPendingQueued } from './intake.js';
import { commitEach, packetRead } from './learner-serving.js';
import type { ReplicationContext } from './step.js';

type Header = Extract<Packet, { type: 'DIFF' | 'TRUNC' | 'SNAP' }>;

export function readInSync(learner: Learner, packet: Packet, context: ReplicationContext): LearnerStep {
  switch (packet.type) {
    case 'DIFF':
    case 'TRUNC':
    case 'SNAP':
      return readHeader(learner, packet, context);
    case 'PROPOSAL':
      return readProposal(withPending(learner, packet.config), packet.write, packet, context);
    case 'COMMIT':
      return readCommit(learner, packet.zxid, packet, context);
    case 'INFORM': {
      const step = readProposal(learner, packet.write, packet, context);
      return step.event.kind === 'failed'
        ? step
        : readCommit(step.view as Learner, packet.write.zxid, packet, context);
    }
    case 'NEWLEADER':
      return readNewLeader(
        withIntake(withPending(learner, packet.config), { config: packet.config }),
        context,
      );
    case 'UPTODATE':
      return readUpToDate(learner, context);
  }
}

function readHeader(before: Learner, header: Header, { rules }: ReplicationContext): LearnerStep {
  const learner = withoutMidSnap(before);
  const event = packetRead(header);
  if (header.type === 'SNAP') {
    const replaced = withMemory(learner, { writes: header.writes, committedLog: [] });
    return { view: withIntake({ ...replaced, lastZxid: header.zxid }, { stage: 'snap' }), event };
  }
  if (header.type === 'DIFF') {
    const lastZxid = rules.diffSetsZxid() ? header.zxid : learner.lastZxid;
    return { view: withIntake({ ...learner, lastZxid }, { stage: 'diff' }), event };
  }
  const cut = truncated(learner, header.zxid);
  if (!cut) return exited(learner, 'trunc-past-log');
  return { view: withIntake(cut, { stage: 'trunc' }), event };
}

function withoutMidSnap(learner: Learner): Learner {
  const { isMidSnap, ...memory } = memoryOf(learner);
  return isMidSnap ? { ...learner, memory } : learner;
}

function readProposal(
  learner: Learner,
  write: Entry,
  packet: Packet,
  { rules }: ReplicationContext,
): LearnerStep {
  const { pending, lastQueued } = intakeOf(learner);
  if (rules.keepsSyncContinuous() && leavesGap(lastQueued, write)) return threw(learner, 'gap-in-sync');
  return {
    view: withIntake(learner, { pending: [...pending, write], lastQueued: write.zxid }),
    event: packetRead(packet),
  };
}

function readCommit(
  before: Learner,
  zxid: Zxid,
  packet: Extract<Packet, { type: 'COMMIT' | 'INFORM' }>,
  context: ReplicationContext,
): LearnerStep {
  const { stage, pending, noted } = intakeOf(before);
  const event = packetRead(packet);
  if (pending.length === 0 && context.rules.throwsOnBareCommit()) return threw(before, 'bare-commit');
  const learner = packet.activates ? activateAfterSync(withPending(before, packet.activates.config)) : before;
  // A reconfig that changes its role or its leader's ends the session on purpose.
  if (learner.session.phase === 'orphaned') return { view: orphaned(learner, before), event };
  const isApplied =
    (stage === 'diff' || stage === 'trunc' || stage === 'snap') && context.rules.syncEndsInSnapshot(stage);
  if (!isApplied) {
    const unstored =
      stage === 'new-leader' ? intakeOf(learner).unstored : pending.find((write) => write.zxid === zxid);
    return { view: withIntake(learner, { noted: [...noted, zxid], unstored }), event };
  }
  if (pending[0]?.zxid !== zxid) return { view: learner, event };
  const taken = withIntake(learner, { pending: pending.slice(1) });
  return (
    throwAtGap(learner, [pending[0]], context) ?? {
      view: applied(taken, [pending[0]], context.rules.keepsSyncContinuous()),
      event,
    }
  );
}

/** `addCommittedProposal` refuses a write that leaves a gap, but only once that write is in memory. */
function throwAtGap(
  learner: Learner,
  writes: readonly Entry[],
  { rules }: ReplicationContext,
): LearnerStep | undefined {
  const last = memoryOf(learner).committedLog.at(-1)?.zxid;
  const next = writes.find(({ zxid }) => zxid > (last ?? 0n));
  if (!rules.keepsSyncContinuous() || !next || !leavesGap(last, next)) return undefined;
  return threw(applied(learner, [next], false), 'gap-in-sync');
}

function leavesGap(last: Zxid | undefined, { zxid }: Entry): boolean {
  return last !== undefined && zxid !== last + 1n && epochOf(zxid) <= epochOf(last);
}

function orphaned(learner: Learner, before: Learner): Learner {
  return { ...learner, session: { ...before.session, phase: 'orphaned' } };
}

function readNewLeader(before: Learner, context: ReplicationContext): LearnerStep {
  const { rules } = context;
  const { stage } = intakeOf(before);
  const takesSnapshot =
    (stage === 'diff' || stage === 'trunc' || stage === 'snap') && rules.syncEndsInSnapshot(stage);
  const tasks = rules.newLeaderTasks(before.state === 'OBSERVING');
  const learner = withIntake(takesSnapshot ? snapshotted(before) : before, { stage: 'new-leader', tasks });
  return withQuietTasks({ view: learner, event: packetRead({ type: 'NEWLEADER' }) }, context, !takesSnapshot);
}

/** The name of the step that does the learner's next task, if it has one. */
export function nextTaskOf(learner: Learner): 'store-history' | 'store-epoch' | 'ack-new-leader' | undefined {
  const [task] = intakeOf(learner).tasks;
  if (task === 'ack') return 'ack-new-leader';
  return task && (task === 'store-epoch' ? task : 'store-history');
}

export function doNextTask(before: Learner, context: ReplicationContext): LearnerStep {
  const [task, ...tasks] = intakeOf(before).tasks;
  const epoch = before.disk.acceptedEpoch;
  const learner = withIntake(before, { tasks });
  if (task === 'ack') {
    const acks = [makeZxid(epoch, 0)];
    return withQuietTasks({ view: learner, event: { kind: 'new-leader-ack-sent' }, acks }, context, false);
  }
  if (task === 'store-epoch')
    return withQuietTasks(
      { view: storeEpoch(learner, epoch, context), event: { kind: 'epoch-stored', epoch } },
      context,
      false,
    );
  const step = withQuietTasks({ view: before, event: { kind: 'history-stored', zxid: '' } }, context, true);
  if (step.event.kind === 'failed') return step;
  return { ...step, event: { kind: 'history-stored', zxid: zxidToHex(step.view.disk.zxid) } };
}

/**
 * Does the tasks that come before the next one that needs a step of its own. A crash can fall between any two
 * writes to disk, so a step has at most one, and `mayWrite` says whether this one still has room for it.
 */
function withQuietTasks(step: LearnerStep, context: ReplicationContext, mayWrite: boolean): LearnerStep {
  const learner = step.view as Learner;
  const { tasks, pending, noted, uncommitted, unacked } = intakeOf(learner);
  const [task, ...later] = tasks;
  const next = (view: Learner, hasRoom: boolean): LearnerStep =>
    withQuietTasks({ ...step, view: withIntake(view, { tasks: later }) }, context, hasRoom);
  if (task === 'queue-pending') return next(withPendingQueued(learner), mayWrite);
  if (task !== 'log-committed' && task !== 'log-pending') return step;

  const writes = task === 'log-pending' ? pending : pending.filter(({ zxid }) => noted.includes(zxid));
  if (writes.length === 0) return next(learner, mayWrite);
  if (!mayWrite) return step;
  const stored = withIntake(logged(learner, writes), {
    pending: pending.filter((write) => !writes.includes(write)),
  });
  if (task === 'log-pending') {
    const acks = [...unacked, ...writes.map(({ zxid }) => zxid)];
    return next(withIntake(stored, { uncommitted: [...uncommitted, ...writes], unacked: acks }), false);
  }
  const after = applied(withIntake(stored, { noted: [] }), writes, context.rules.keepsSyncContinuous());
  return throwAtGap(learner, writes, context) ?? next(after, false);
}

function readUpToDate(before: Learner, context: ReplicationContext): LearnerStep {
  const { noted, unacked, config } = intakeOf(before);
  const epoch = before.disk.acceptedEpoch;
  const event = { kind: 'up-to-date', epoch } as const;
  // It is NEWLEADER's configuration that takes effect, though a newer one may have been proposed since.
  const newer = versionOf(before.disk.pending) > versionOf(config) ? before.disk.pending : undefined;
  const active = withPending(activateAfterSync(withPending(before, config)), newer);
  if (active.session.phase === 'orphaned') return { view: orphaned(active, before), event };

  const serving = withSession(refreshVote(active, epoch, context), { phase: 'serving' });
  const done = {
    stage: 'serving',
    noted: [],
    unacked: [],
    lastQueued: undefined,
    config: undefined,
  } as const;
  const step = commitEach(withPendingQueued(withIntake(serving, done)), noted, event);
  return { ...step, acks: unacked };
}
