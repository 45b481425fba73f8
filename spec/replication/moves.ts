// The steps that follow the agreement on an epoch, at the depth `replicated`.
import { inPhase } from '../handshake/epochs.js';
import { owesOwnAck } from '../handshake/sync.js';
import type { ServerId } from '../server/ensemble.js';
import { isAttached, isLeader, type Leader, type Learner } from '../server/roles.js';
import type { View } from '../server/server.js';
import type { SyncMode } from '../server/session.js';
import { filesOf, hasEntry, memoryOf } from './database.js';
import { broadcastOf, handlerFor, withHandler, withLinkClosed } from './handlers.js';
import { hazardsOfChoice, hazardsOfTrunc } from './hazards.js';
import { intakeOf, type LearnerStep } from './intake.js';
import { applyCommitted, beginSync, countAck, logOwnWrite, readAck, storeEpoch } from './leader.js';
import { logNext, readWhileServing } from './learner-serving.js';
import { doNextTask, nextTaskOf, readInSync } from './learner-sync.js';
import type { ReplicationContext, ReplicationStep } from './step.js';

export interface ReplicationMove {
  readonly action:
    | 'sync'
    | 'read-packet'
    | 'store-history'
    | 'store-epoch'
    | 'ack-new-leader'
    | 'log'
    | 'ack-write'
    | 'read-ack'
    | 'read-old-ack'
    | 'apply';
  /** The other end, if something crosses a link in this step. */
  readonly peer?: ServerId;
  readonly mode?: SyncMode;
  take(): ReplicationStep;
}

export function leaderMoves(leader: Leader, context: ReplicationContext): ReplicationMove[] {
  const { id, session, disk } = leader;
  const { handlers, toBeApplied } = broadcastOf(leader);
  const moves: ReplicationMove[] = [];
  if (owesOwnAck(leader, context))
    moves.push({ action: 'store-epoch', take: () => storeEpoch(leader, context) });
  if (toBeApplied.length > 0) moves.push({ action: 'apply', take: () => applyCommitted(leader) });
  const own = session.outstanding.find(
    ({ write, acks }) => !acks.includes(id) && hasEntry(filesOf(disk).log, write),
  );
  if (own && session.successor === undefined && context.rules.countsInBroadcast(id, context.quorum, false))
    moves.push({
      action: 'ack-write',
      take: () => countAck(leader, { id, observes: false }, own.write.zxid, context),
    });
  if (memoryOf(leader).queue.length > 0) moves.push({ action: 'log', take: () => logOwnWrite(leader) });
  for (const handler of handlers) {
    const action = handler.isClosed ? 'read-old-ack' : 'read-ack';
    const isOffered = moves.some((move) => move.action === action && move.peer === handler.id);
    if (handler.acks.length > 0 && handler.phase !== 'acked' && !isOffered)
      moves.push({ action, peer: handler.id, take: () => readAck(leader, handler, context) });
  }
  return moves;
}

/** `leader` is whom it has decided for, in whatever state. A learner logs and ends its tasks even without it. */
export function learnerMoves(
  learner: Learner,
  leader: View | undefined,
  context: ReplicationContext,
): ReplicationMove[] {
  const { phase, intake } = learner.session;
  if (!intake)
    return phase === 'acked' && leader && isLeader(leader) ? syncMoves(learner, leader, context) : [];
  const own = { ...context, rules: context.rulesOf(learner) };
  const moves: ReplicationMove[] = [];
  const task = nextTaskOf(learner);
  const handler = handlerFor(learner, leader);
  if (task) moves.push({ action: task, take: () => onLink(learner, doNextTask(learner, own), leader) });
  else if (handler?.packets.length && !intake.activates) {
    const [packet, ...packets] = handler.packets;
    const take = (): ReplicationStep => {
      const step =
        intake.stage === 'serving' ? readWhileServing(learner, packet) : readInSync(learner, packet, own);
      const hazards =
        packet.type === 'TRUNC' && !step.hazards
          ? hazardsOfTrunc(learner, step.view, leader as Leader, packet.zxid)
          : step.hazards;
      return onLink(learner, { ...step, hazards }, withHandler(leader as Leader, handler, { packets }));
    };
    moves.push({ action: 'read-packet', peer: learner.proposal.leader, take });
  }
  if (memoryOf(learner).queue.length > 0)
    moves.push({ action: 'log', take: () => onLink(learner, logNext(learner), leader) });
  return moves;
}

/** Between NEWLEADER and its ACK a learner does not touch its socket, so it cannot notice that it should leave. */
export function mayGiveUp(learner: Learner): boolean {
  return learner.session.phase === 'orphaned' || !intakeOf(learner).tasks.some((task) => task !== 'ack');
}

function syncMoves(learner: Learner, leader: Leader, context: ReplicationContext): ReplicationMove[] {
  if (!isAttached(learner, leader) || ['epoch-reports', 'epoch-acks'].includes(leader.session.phase))
    return [];
  const { lastZxid, session, disk } = leader;
  const data = {
    epoch: session.epoch,
    lastZxid,
    committedLog: memoryOf(leader).committedLog,
    log: filesOf(disk).log,
  };
  const choices = context.rules.syncChoices(learner.lastZxid, data);
  const peer = leader.id;
  if (choices.length === 0)
    return [
      {
        action: 'sync',
        peer,
        take: () => ({ view: inPhase(learner, 'orphaned'), event: { kind: 'sync-refused' } }),
      },
    ];
  return choices.map((choice) => ({
    action: 'sync',
    peer,
    mode: choice.mode,
    take: () => ({
      ...beginSync(leader, learner, choice, context),
      hazards: hazardsOfChoice(leader, learner.lastZxid, choice),
    }),
  }));
}

/** The learner's ACKs set out for its leader, and the link closes if the step has ended its session. */
function onLink(
  before: Learner,
  { acks = [], ...step }: LearnerStep,
  leader: View | undefined,
): ReplicationStep {
  const handler = handlerFor(before, leader);
  if (!handler) return step;
  const acked = withHandler(leader as Leader, handler, { acks: [...handler.acks, ...acks] });
  return { ...step, leader: isAttached(step.view, acked) ? acked : withLinkClosed(acked, before.id) };
}
