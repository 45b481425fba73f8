import type { View } from './server.js';
import type { LeaderSession, LearnerSession } from './session.js';

export type Leader = View & { readonly session: LeaderSession };
export type Learner = View & { readonly session: LearnerSession };

export function isLeader(view: View): view is Leader {
  return view.session?.role === 'leader';
}

export function isLearner(view: View): view is Learner {
  return view.session?.role === 'learner';
}

export function isEstablished(view: View): view is Leader {
  return isLeader(view) && view.session.phase === 'established';
}

/** Whether the two have a live connection. One to an earlier session of the same leader is dead. */
export function isAttached(learner: View, leader: View): boolean {
  return (
    isLearner(learner) &&
    isLeader(leader) &&
    learner.proposal.leader === leader.id &&
    !['connecting', 'refused', 'orphaned'].includes(learner.session.phase) &&
    leader.session.connected.includes(learner.id)
  );
}
