// The leader's steps: `LearnerHandler.run`, and `Leader`'s `propose`, `processAck` and `startForwarding`.
import { count, withSession } from '../handshake/epochs.js';
import { startForwarding, storeLeaderEpoch, tryToEstablish } from '../handshake/sync.js';
import { ackWrite } from '../handshake/writes.js';
import { lastSeen } from '../server/configuration.js';
import { withId } from '../server/ensemble.js';
import { someFormQuorum } from '../server/quorum.js';
import type { Entry, Handler, Packet } from '../server/replica.js';
import type { Leader, Learner } from '../server/roles.js';
import { counterOf, type Zxid, zxidToHex } from '../server/zxid.js';
import { applied, logged, memoryOf, withMemory } from './database.js';
import { broadcastOf, sentToAll, withBroadcast, withHandler } from './handlers.js';
import { NEW_INTAKE } from './intake.js';
import type { ReplicationContext, ReplicationStep } from './step.js';
import type { SyncChoice } from './sync-choices.js';

/** The handler queues the whole sync at once. From then on it is sent the broadcast too. */
export function beginSync(
  before: Leader,
  learner: Learner,
  { mode, zxid, writes }: SyncChoice,
  context: ReplicationContext,
): ReplicationStep {
  const { handlers, toBeApplied, misread } = broadcastOf(before);
  const observes = learner.state === 'OBSERVING';
  const lastSent = writes.at(-1)?.zxid ?? (mode === 'diff' ? learner.lastZxid : zxid);
  const isLater = (write: Entry): boolean => write.zxid > lastSent;
  const outstanding = observes ? [] : before.session.outstanding.map(({ write }) => write);
  const config = lastSeen(before.disk);
  const packets: Packet[] = [
    mode === 'snap'
      ? { type: 'SNAP', zxid, writes: memoryOf(before).writes }
      : { type: mode === 'diff' ? 'DIFF' : 'TRUNC', zxid },
    ...[...writes, ...toBeApplied.filter(isLater)].flatMap((write) => committedPackets(write, before)),
    ...outstanding.filter(isLater).map((write) => proposalOf(write, before)),
    { type: 'NEWLEADER', ...(config && { config }) },
  ];
  const handler: Handler = { id: learner.id, observes, phase: 'syncing', packets, acks: [] };
  // A leader from before the run has a handler for every member, even one that was not following it.
  const others = handlers.filter(({ id, isClosed }) => id !== learner.id || isClosed);
  const leader = withBroadcast(startForwarding(before, learner, context), {
    handlers: [...others, handler],
    misread: misread.filter((id) => id !== learner.id),
  });
  const view = withSession(learner, { phase: 'syncing', intake: NEW_INTAKE });
  return { view, leader, event: { kind: 'sync-begun', mode, zxid: zxidToHex(zxid) } };
}

export function committedPackets(write: Entry, leader: Leader): Packet[] {
  return [proposalOf(write, leader), { type: 'COMMIT', zxid: write.zxid }];
}

/** A reconfig is the write whose zxid is its configuration's version. */
function proposalOf(write: Entry, { disk }: Leader): Packet {
  const config = [disk.pending, disk.config].find((one) => one?.version === write.zxid);
  return { type: 'PROPOSAL', write, ...(config && { config }) };
}

/** For a leader that has just made its last outstanding write. */
export function withProposalSent(leader: Leader): Leader {
  const { write } = leader.session.outstanding[leader.session.outstanding.length - 1];
  const queued = withMemory(leader, { queue: [...memoryOf(leader).queue, write] });
  return sentToAll(queued, proposalOf(write, leader));
}

export function logOwnWrite(leader: Leader): ReplicationStep {
  const [write, ...queue] = memoryOf(leader).queue;
  return {
    view: logged(withMemory(leader, { queue }), [write]),
    event: { kind: 'logged', zxid: zxidToHex(write.zxid) },
  };
}

/** `FinalRequestProcessor`, which answers the client. */
export function applyCommitted(leader: Leader): ReplicationStep {
  const [write, ...toBeApplied] = broadcastOf(leader).toBeApplied;
  const view = applied(withBroadcast(leader, { toBeApplied }), [write], true);
  return { view, event: { kind: 'applied', zxid: zxidToHex(write.zxid) } };
}

export function storeEpoch(before: Leader, context: ReplicationContext): ReplicationStep {
  const { leader, event } = storeLeaderEpoch(before, context);
  return { view: withUpToDateSent(leader), event };
}

export function readAck(before: Leader, handler: Handler, context: ReplicationContext): ReplicationStep {
  const [zxid, ...acks] = handler.acks;
  if (handler.phase !== 'syncing')
    return countAck(withHandler(before, handler, { acks }), handler, zxid, context);
  const leader = withHandler(before, handler, { phase: 'acked', acks });
  if (before.session.phase === 'established')
    return { view: withUpToDateSent(leader), event: { kind: 'new-leader-acked', late: true } };
  if (counterOf(zxid) !== 0) return misreadAck(leader, handler, zxid, context);
  const sender = { id: handler.id, state: handler.observes ? 'OBSERVING' : 'FOLLOWING' } as const;
  const step = tryToEstablish(
    count(leader, sender, context),
    { kind: 'new-leader-acked', late: false },
    context,
  );
  return { view: withUpToDateSent(step.leader), event: step.event };
}

/**
 * `waitForNewLeaderAck` ignores an ACK with another zxid, and that learner sends no second one. If the others
 * are too few, the leader can only time out.
 */
function misreadAck(
  before: Leader,
  { id }: Handler,
  zxid: Zxid,
  { quorum, down }: ReplicationContext,
): ReplicationStep {
  const misread = withId(broadcastOf(before).misread, id);
  const leader = withBroadcast(before, { misread });
  const { counted } = leader.session;
  const hopeful = quorum.voters.filter(
    (voter) => counted.includes(voter) || ![...misread, ...down].includes(voter),
  );
  if (someFormQuorum(quorum, hopeful))
    return { view: leader, event: { kind: 'ack-misread', zxid: zxidToHex(zxid) } };
  const why = 'new-leader-ack-misread';
  return {
    view: withSession(leader, { deserted: true }),
    event: { kind: 'failed', why, exits: false },
    hazards: [why],
  };
}

function withUpToDateSent(leader: Leader): Leader {
  if (leader.session.phase !== 'established') return leader;
  const handlers = broadcastOf(leader).handlers.map((handler): Handler => {
    if (handler.phase !== 'acked') return handler;
    const packets: readonly Packet[] = handler.isClosed ? [] : [...handler.packets, { type: 'UPTODATE' }];
    return { ...handler, phase: 'serving', packets };
  });
  return withBroadcast(leader, { handlers, misread: [] });
}

/** `Leader.processAck`. A commit is sent at once, and applied in a later step. */
export function countAck(
  before: Leader,
  from: Pick<Handler, 'id' | 'observes'>,
  zxid: Zxid,
  context: ReplicationContext,
): ReplicationStep {
  const write = before.session.outstanding.find((entry) => entry.write.zxid === zxid)?.write;
  const counts = context.rules.countsInBroadcast(from.id, context.quorum, from.observes);
  if (!write || !counts || before.session.successor !== undefined)
    return { view: before, event: { kind: 'write-acked', zxid: zxidToHex(zxid) } };
  const { leader, event } = ackWrite(before, from.id, write, context);
  if (event.kind !== 'committed') return { view: withBroadcast(leader, {}), event };
  const { config } = leader.disk;
  const reconfig = config?.version === zxid && {
    activates: { config, successor: leader.session.successor ?? leader.id },
  };
  const waiting = withBroadcast(leader, { toBeApplied: [...broadcastOf(leader).toBeApplied, write] });
  return {
    view: sentToAll(waiting, { type: 'COMMIT', zxid, ...reconfig }, { type: 'INFORM', write, ...reconfig }),
    event,
  };
}
