// Everything that can happen to a server. Every command steps the spec through these.
import { finalize, lookForLeader, timeout } from '../election/look-for-leader.js';
import { deliver } from '../election/receiver.js';
import { isDecided, isRunning, NO_BALLOTS, type Server, type View } from '../election/server.js';
import type { Notification } from '../election/vote.js';
import { leaderMoves, learnerMoves } from '../handshake/moves.js';
import { type HandshakeStep, isLeader, isLearner, type Leader } from '../handshake/step.js';
import { propose, takesWrites } from '../handshake/writes.js';
import type { ActionName, Move, Step } from './action.js';
import { crash, giveUp, isOrphan, start, wipe, withSessionIfDecided } from './lifecycle.js';
import type { Context, Fault } from './setup.js';

export function deliveryMove(server: Server, message: Notification, context: Context): Move {
  return {
    action: { action: 'deliver', server: server.view.id, message },
    take: () => withSessionIfDecided(deliver(server, message, context), context),
  };
}

/** Timers, faults and client writes. */
export function ownMoves(server: Server, context: Context): Move[] {
  const { view, ballots } = server;
  const moves: Move[] = [];
  const offer = (action: ActionName, take: () => Step, fault?: Fault): void => {
    moves.push({ action: { action, server: view.id }, fault, take });
  };
  if (view.state === 'LOOKING') {
    const [action, timer] =
      ballots.wait === 'finalizing' ? (['finalize', finalize] as const) : (['timeout', timeout] as const);
    offer(action, () => withSessionIfDecided(timer(server, context), context));
  }
  if (isLeader(view) && takesWrites(view, context)) offer('write', () => write(view, context), 'writes');
  if (isDecided(view))
    offer('give-up', () => giveUp(server, context), isOrphan(view) ? undefined : 'giveUps');
  if (isRunning(view)) offer('crash', () => crash(server), 'crashes');
  else offer('start', () => start(server, context));
  offer('wipe', () => wipe(server, context), 'wipes');
  return moves;
}

/** A leader's own steps of the handshake, or a learner's joint steps with `leader`, whom it decided for. */
export function handshakeMoves(view: View, leader: View | undefined, context: Context): Move[] {
  if (isLeader(view)) {
    return leaderMoves(view, context).map(({ action, take }) => ({
      action: { action, server: view.id },
      take: () => asStep(take()),
    }));
  }
  if (!isLearner(view) || !leader || !isLeader(leader)) return [];
  return learnerMoves(leader, view, context).map(({ action, mode, take }) => ({
    action: { action, server: view.id, peer: leader.id, ...(mode && { mode }) },
    take: () => asStep(take()),
  }));
}

function write(leader: Leader, context: Context): Step {
  const step = asStep(propose(leader));
  return step.event.kind === 'rolled-over'
    ? { ...lookForLeader(step.server, context), event: step.event }
    : step;
}

function asStep({ leader, learner, event }: HandshakeStep): Step {
  const server = (view: View): Server => ({ view, ballots: NO_BALLOTS });
  return learner
    ? { server: server(learner), peer: server(leader), sent: [], event }
    : { server: server(leader), sent: [], event };
}
