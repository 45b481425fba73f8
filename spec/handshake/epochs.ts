// Agreeing on a new epoch: `Learner.registerWithLeader`, `Leader.getEpochToPropose` and `waitForEpochAck`.

import { withPending } from '../membership/adoption.js';
import { lastSeen } from '../server/configuration.js';
import type { Disk } from '../server/disk.js';
import { withId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import type { Quorum } from '../server/quorum.js';
import type { Leader, Learner } from '../server/roles.js';
import type { View } from '../server/server.js';
import type { LearnerSession } from '../server/session.js';
import { makeZxid } from '../server/zxid.js';
import type { HandshakeContext, HandshakeStep } from './step.js';

/** A server reports its acceptedEpoch: a learner on connecting, or the leader itself. */
export function reportEpoch(before: Leader, reporter: View, context: HandshakeContext): HandshakeStep {
  const { rules } = context;
  const connected = withSession(before, { connected: withId(before.session.connected, reporter.id) });
  if (before.session.phase !== 'epoch-reports') return takeLateReport(connected, reporter, context);
  const epoch = rules.nextEpoch(before.session.epoch, reporter, before);
  const leader = withSession(count(connected, reporter, context), { epoch });
  return rules.epochQuorum(leader.session.counted, before, quorumIn(before, context))
    ? { leader: fixEpoch(leader, context), event: { kind: 'epoch-reported', epoch, result: 'fixed' } }
    : { leader, event: { kind: 'epoch-reported', epoch, result: 'waiting' } };
}

/** Every release just offers the epoch in use. The other reactions are there for patches. */
function takeLateReport(leader: Leader, reporter: View, { rules }: HandshakeContext): HandshakeStep {
  const { phase, epoch, outstanding, stepsDown } = leader.session;
  const event = { kind: 'epoch-reported', epoch, result: 'late' } as const;
  const reaction =
    phase === 'established' && !stepsDown ? rules.reactToLateReport(reporter, leader) : 'go-on';
  // The zxids of the new epoch would be committed ahead of an outstanding write.
  if (reaction === 'go-on' || (reaction === 'raise-epoch' && outstanding.length > 0))
    return { leader, event };
  const highest = Math.max(leader.disk.acceptedEpoch, reporter.disk.acceptedEpoch);
  if (reaction === 'raise-epoch') {
    const next = highest + 1;
    const raised = withDisk(withSession(leader, { epoch: next }), {
      acceptedEpoch: next,
      currentEpoch: next,
    });
    return { leader: enterEpoch(raised), event: { ...event, epoch: next, reaction } };
  }
  const raised = reaction === 'step-down' ? leader : withDisk(leader, { acceptedEpoch: highest });
  return { leader: withSession(raised, { stepsDown: true }), event: { ...event, reaction } };
}

/** The leader writes acceptedEpoch, and acknowledges the epoch to itself. */
function fixEpoch(before: Leader, context: HandshakeContext): Leader {
  const { rules } = context;
  const asking = withSession(numberConfig(before, context), { phase: 'epoch-acks', counted: [] });
  const leader = rules.storesEpochs() ? withDisk(asking, { acceptedEpoch: before.session.epoch }) : asking;
  const own = rules.checkEpochAck({ currentEpoch: leader.disk.currentEpoch, zxid: leader.lastZxid }, leader);
  const acked = closeEpochAcks(own === 'counted' ? count(leader, leader, context) : leader, context);
  return rules.servesBeforeEstablished() ? enterEpoch(acked) : acked;
}

/** `Leader.lead`: a configuration that has no version is proposed again, with the new epoch's first zxid. */
function numberConfig(leader: Leader, { change }: HandshakeContext): Leader {
  const config = lastSeen(leader.disk);
  if (change?.by !== 'reconfig' || config?.version !== 0n) return leader;
  return withPending(leader, { ...config, version: makeZxid(leader.session.epoch, 0) });
}

/** The learner hears the new epoch, and writes acceptedEpoch if that is news. */
export function answerEpoch(leader: Leader, before: Learner, context: HandshakeContext): HandshakeStep {
  const rules = context.rulesOf(before);
  const { epoch } = leader.session;
  const result = rules.answerEpoch(epoch, before);
  const stores = result === 'accepted' && rules.storesEpochs();
  const learner = inPhase(stores ? withDisk(before, { acceptedEpoch: epoch }) : before, result);
  return { leader, learner, event: { kind: 'epoch-answered', epoch, result } };
}

/** The leader takes the learner's answer. One that is ahead loses its own connection, and nothing more. */
export function ackEpoch(before: Leader, learner: Learner, context: HandshakeContext): HandshakeStep {
  const currentEpoch = learner.session.phase === 'repeated' ? -1 : learner.disk.currentEpoch;
  const verdict =
    before.session.phase === 'epoch-acks'
      ? context.rules.checkEpochAck({ currentEpoch, zxid: learner.lastZxid }, before)
      : 'late';
  const counted = verdict === 'counted' ? count(before, learner, context) : before;
  // The quorum is tested after an answer that does not count too, and a grant may have come since the last test.
  const isTested = verdict === 'counted' || (verdict === 'not-counted' && context.majority !== undefined);
  const leader = isTested ? closeEpochAcks(counted, context) : before;
  return {
    leader,
    learner: inPhase(learner, verdict === 'ahead' ? 'refused' : 'acked'),
    event: {
      kind: 'epoch-acked',
      result: leader.session.phase === before.session.phase ? verdict : 'quorum',
    },
  };
}

function closeEpochAcks(leader: Leader, context: HandshakeContext): Leader {
  const done = context.rules.epochQuorum(leader.session.counted, leader, quorumIn(leader, context));
  return done ? withSession(leader, { phase: 'new-leader-acks', counted: [] }) : leader;
}

/**
 * Its last zxid becomes counter 0 of the new epoch, in memory only. A DIFF that it never applied stays out
 * of this session's history, and is taken to be in memory by the next, as it is after a restart.
 */
export function enterEpoch({ applied: _applied, ...leader }: Leader): Leader {
  const zxid = makeZxid(leader.session.epoch, 0);
  const entered = zxid > leader.lastZxid ? { ...leader, lastZxid: zxid } : leader;
  return zxid > leader.session.committedZxid ? withSession(entered, { committedZxid: zxid }) : entered;
}

export function count(
  leader: Leader,
  { id, state }: Pick<View, 'id' | 'state'>,
  context: HandshakeContext,
): Leader {
  const { phase, counted } = leader.session;
  const counts = context.rules.countsInHandshake(id, quorumIn(leader, context), phase, state === 'OBSERVING');
  return counts ? withSession(leader, { counted: withId(counted, id) }) : leader;
}

/** The epoch is agreed in the active configuration alone. NEWLEADER needs a pending one too. */
function quorumIn({ session }: Leader, { quorum, activeQuorum = quorum }: HandshakeContext): Quorum {
  return session.phase === 'new-leader-acks' ? quorum : activeQuorum;
}

export function withSession<T extends Leader | Learner>(view: T, changes: Partial<T['session']>): T {
  // This is on the hot path, where `produce` is too slow.
  return { ...view, session: { ...view.session, ...changes } };
}

export function withDisk<T extends View>(view: T, changes: Partial<Disk>): T {
  return produce(view, ({ disk }) => {
    Object.assign(disk, changes);
  });
}

export function inPhase(learner: Learner, phase: LearnerSession['phase']): Learner {
  return withSession(learner, { phase });
}
