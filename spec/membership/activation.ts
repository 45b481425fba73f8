// Where a pending configuration becomes the active one: `QuorumPeer.processReconfig` and its callers.

import type { ServerId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import type { Leader, Learner } from '../server/roles.js';
import type { View } from '../server/server.js';
import { learnerSession } from '../server/session.js';
import { makeVote, type Vote } from '../server/vote.js';
import type { Zxid } from '../server/zxid.js';
import { changesMembers, withActive } from './adoption.js';

/** A small `HashSet` is walked in the order of its buckets. */
const BUCKETS = 16;

/** `Leader.getDesignatedLeader`: a leader that no longer votes names one who acknowledged the change. */
export function activateOnLeader(before: Leader, acks: readonly ServerId[], zxid: Zxid): Leader {
  const { pending } = before.disk;
  if (!pending) return before;
  const leader = withActive(before, pending);
  const { voters } = pending.ensemble;
  if (voters.includes(leader.id)) return leader;
  const [successor] = acks.filter((id) => voters.includes(id)).sort((a, b) => (a % BUCKETS) - (b % BUCKETS));
  if (successor === undefined) return leader;
  return produce(leader, (draft) => {
    draft.currentVote = designated(successor, zxid);
    draft.session.successor = successor;
  });
}

/** At UPTODATE. If its role or its leader's has changed, it ends the session and must look again. */
export function activateAfterSync(before: Learner): Learner {
  const { config, pending } = before.disk;
  if (!config || !pending) return before;
  const learner = withActive(before, pending);
  const leaderVotes = [config, pending].every(({ ensemble }) =>
    ensemble.voters.includes(before.proposal.leader),
  );
  const isMajor = changesMembers(before, pending) && (!leaderVotes || observes(before) !== observes(learner));
  return isMajor ? { ...learner, session: learnerSession('orphaned') } : learner;
}

/** `getLearnerType`. */
export function observes({ id, disk }: View): boolean {
  return disk.config?.ensemble.observers.includes(id) ?? false;
}

/** `QuorumPeer.updateVote`: nobody elected it, so it has no round and no epoch. */
export function designated(leader: ServerId, zxid: Zxid): Vote {
  return makeVote({ leader, zxid, peerEpoch: -1 }, -1);
}
