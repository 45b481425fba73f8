// Everything that can happen to a server. Every command steps the spec through these.

import { finalize, lookForLeader, timeout } from '../election/look-for-leader.js';
import { deliver } from '../election/receiver.js';
import { leaderMoves, learnerMoves } from '../handshake/moves.js';
import type { HandshakeStep } from '../handshake/step.js';
import { propose, takesWrites } from '../handshake/writes.js';
import { changesMembers, offeredConfig, withActive } from '../membership/adoption.js';
import { heedsOracle, overridesQuorum } from '../oracle/verifier.js';
import { withProposalSent } from '../replication/leader.js';
import { mayGiveUp } from '../replication/moves.js';
import { logLate, shutDown } from '../replication/shutdown.js';
import { quorumsOf } from '../server/configuration.js';
import { produce } from '../server/produce.js';
import { isLeader, isLearner, type Leader } from '../server/roles.js';
import { isDecided, isRunning, NO_BALLOTS, type Server, type View } from '../server/server.js';
import type { Notification } from '../server/vote.js';
import { zxidToHex } from '../server/zxid.js';
import { arrive } from '../wire/arrival.js';
import { ACTIONS, type ActionName, type Move, type Step } from './action.js';
import { withHazardsOfSync } from './hazards.js';
import {
  crash,
  givesUpAtTick,
  giveUp,
  isOrphan,
  start,
  startElection,
  wipe,
  withSessionIfDecided,
} from './lifecycle.js';
import { leaderReconfigMoves, learnerReconfigMoves } from './reconfig.js';
import { asClusterStep, hasAgreedEpoch, replicationMoves } from './replication.js';
import type { Context } from './setup.js';

export function deliveryMove(server: Server, message: Notification, context: Context): Move {
  return {
    action: { action: 'deliver', server: server.view.id, message },
    take: () =>
      context.wire
        ? onceRead(server, message, context, (reader, read) => receiveMessage(reader, read, context))
        : receiveMessage(server, message, context),
  };
}

/** The step that `handle` takes with the message as the server reads it, if the server does. */
export function onceRead(
  server: Server,
  sent: Notification,
  { wire }: Context,
  handle: (server: Server, read: Notification) => Step,
): Step {
  const arrival = arrive(server, sent, wire);
  if ('event' in arrival) return { ...arrival, sent: [] };
  const step = handle(arrival.server, arrival.message);
  return arrival.misreading ? { ...step, misreading: arrival.misreading } : step;
}

/** A newer configuration comes first. If its members differ, the notification goes no further. */
function receiveMessage(server: Server, message: Notification, before: Context): Step {
  if (server.view.session?.electionStopped)
    return { server, sent: [], event: { kind: 'not-queued', why: 'stopped' } };
  const config = offeredConfig(server.view, message, before.rules);
  if (!config) return withSessionIfDecided(deliver(server, message, before), before);
  const view = withActive(server.view, config);
  const context = { ...before, ...quorumsOf(config.ensemble, view.disk.pending?.ensemble) };
  const version = zxidToHex(config.version);
  if (!changesMembers(server.view, config)) {
    const step = deliver({ view, ballots: server.ballots }, message, context);
    const noted = produce(step, ({ event }) => {
      event.newVersion = version;
    });
    return withSessionIfDecided(noted, context);
  }
  const event = { kind: 'config-adopted', version } as const;
  if (!view.session) return { ...startElection(view, context), event };
  const stopped = produce(view, (draft) => {
    if (draft.session) draft.session.electionStopped = true;
    // The stopped election keeps its round until the next one replaces it.
    draft.round = server.view.round;
  });
  return { server: { view: stopped, ballots: NO_BALLOTS }, sent: [], event };
}

/** Timers, faults and client writes. */
export function ownMoves(server: Server, context: Context): Move[] {
  const { view, ballots } = server;
  const moves: Move[] = [];
  const offer = (action: ActionName, take: () => Step, isFree = false): void => {
    moves.push({
      action: { action, server: view.id },
      fault: isFree ? undefined : ACTIONS[action].budget,
      take,
    });
  };
  if (view.state === 'LOOKING') {
    const [action, timer] =
      ballots.wait === 'finalizing' ? (['finalize', finalize] as const) : (['timeout', timeout] as const);
    offer(action, () => withSessionIfDecided(timer(server, context), context));
  }
  if (isLeader(view) && takesWrites(view, context)) offer('write', () => write(view, context));
  // A leader with a successor hands over instead.
  const handsOver = isLeader(view) && view.session.successor !== undefined;
  const isKeptByOracle = givesUpAtTick(view) && overridesQuorum(view, context);
  if (isDecided(view) && !handsOver && !isKeptByOracle && (!isLearner(view) || mayGiveUp(view)))
    offer('give-up', () => giveUp(server, context), isOrphan(view));
  if (view.memory?.lateQueue.length) offer('log-late', () => asClusterStep(logLate(view), ballots));
  if (isRunning(view)) offer('crash', () => crash(server));
  else offer('start', () => start(server, context));
  offer('wipe', () => wipe(server, context));
  return moves;
}

/**
 * A leader's own steps of the handshake, or a learner's joint steps with `leader`, whom it decided for.
 * `context` is the leader's.
 */
export function handshakeMoves(view: View, leader: View | undefined, context: Context): Move[] {
  // The epoch is agreed in the same way at every depth.
  if (view.memory && hasAgreedEpoch(view)) return replicationMoves(view, leader, context);
  if (isLeader(view)) {
    const moves = leaderMoves(view, context).map(({ action, take }) => ({
      action: { action, server: view.id },
      take: () => asStep(take()),
    }));
    return context.change ? [...moves, ...leaderReconfigMoves(view, context)] : moves;
  }
  if (!isLearner(view) || !leader || !isLeader(leader)) return [];
  const moves = learnerMoves(leader, view, context).map(({ action, mode, take }) => ({
    action: { action, server: view.id, peer: leader.id, ...(mode && { mode }) },
    take: () => withHazardsOfSync(view, asStep(take())),
  }));
  return context.change ? [...moves, ...learnerReconfigMoves(leader, view, context)] : moves;
}

function write(leader: Leader, context: Context): Step {
  const proposed = propose(leader);
  const { event } = proposed;
  if (event.kind === 'rolled-over')
    return {
      ...lookForLeader({ view: shutDown(leader, context.rules), ballots: NO_BALLOTS }, context),
      event: { ...event, ...(heedsOracle(context) && { losesOwnVotes: true }) },
    };
  return asStep(leader.memory ? { leader: withProposalSent(proposed.leader), event } : proposed);
}

function asStep({ leader, learner, event }: HandshakeStep): Step {
  const server = (view: View): Server => ({ view, ballots: NO_BALLOTS });
  return learner
    ? { server: server(learner), peer: server(leader), sent: [], event }
    : { server: server(leader), sent: [], event };
}
