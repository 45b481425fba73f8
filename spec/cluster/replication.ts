// The steps of the depth `replicated`, as moves of the cluster.
import { handlerFor, withLinkClosed } from '../replication/handlers.js';
import { withIntake } from '../replication/intake.js';
import { leaderMoves, learnerMoves, type ReplicationMove } from '../replication/moves.js';
import type { ReplicationStep } from '../replication/step.js';
import { isAttached, isLeader, isLearner, type Leader } from '../server/roles.js';
import { type Ballots, NO_BALLOTS, type View } from '../server/server.js';
import type { Move, Step } from './action.js';
import { withHazards, withHazardsOfLeaving } from './hazards.js';
import { activate, leaderReconfigMoves } from './reconfig.js';
import type { Context } from './setup.js';

/** Whether a decided server has nothing left to do about the new epoch. */
export function hasAgreedEpoch({ id, session }: View): boolean {
  if (session?.role === 'leader') return session.connected.includes(id);
  return session !== null && (session.phase === 'acked' || session.intake !== undefined);
}

export function replicationMoves(view: View, leader: View | undefined, context: Context): Move[] {
  const asMove = ({ action, peer, mode, take }: ReplicationMove): Move => ({
    action: { action, server: view.id, ...(peer !== undefined && { peer }), ...(mode && { mode }) },
    take: () => asClusterStep(take()),
  });
  if (isLeader(view))
    return [
      ...leaderMoves(view, context).map(asMove),
      ...(context.change ? leaderReconfigMoves(view, context) : []),
    ];
  if (!isLearner(view)) return [];
  const moves = learnerMoves(view, leader, context).map(asMove);
  const activates = view.session.intake?.activates;
  if (!activates) return moves;
  const take = (): Step => {
    const step = activate(withIntake(view, { activates: undefined }), activates, context);
    const hasLeft = step.event.kind === 'config-activated' && step.event.turnsTo !== null;
    return hasLeft ? withHazardsOfLeaving(view, step) : step;
  };
  return [
    ...moves,
    ...withLinkEnded([{ action: { action: 'activate', server: view.id }, take }], view, leader),
  ];
}

/** A move that ends a learner's session closes its link too, which its leader holds. */
export function withLinkEnded(moves: Move[], learner: View, leader: View | undefined): Move[] {
  if (!learner.memory || !handlerFor(learner, leader)) return moves;
  return moves.map((move) => ({
    ...move,
    take(): Step {
      const step = move.take();
      if (isAttached(step.server.view, leader as Leader)) return step;
      return { ...step, peer: { view: withLinkClosed(leader as Leader, learner.id), ballots: NO_BALLOTS } };
    },
  }));
}

/** `ballots` are those of a server that is already in its next election. */
export function asClusterStep(
  { view, leader, event, hazards = [] }: ReplicationStep,
  ballots: Ballots = NO_BALLOTS,
): Step {
  const peer = leader && { peer: { view: leader, ballots: NO_BALLOTS } };
  return withHazards({ server: { view, ballots }, ...peer, sent: [], event }, hazards);
}
