// The `reconfig` command: a write that needs a quorum of both ensembles, and then changes who votes.

import { propose } from '../handshake/writes.js';
import { designated, observes } from '../membership/activation.js';
import { changesMembers, withActive, withPending } from '../membership/adoption.js';
import { hasChanged } from '../membership/change.js';
import { withProposalSent } from '../replication/leader.js';
import { shutDown } from '../replication/shutdown.js';
import { lastSeen, versionOf } from '../server/configuration.js';
import type { Ensemble } from '../server/ensemble.js';
import { includesQuorum, quorumOf } from '../server/quorum.js';
import type { Activation } from '../server/replica.js';
import { isAttached, isEstablished, type Leader, type Learner } from '../server/roles.js';
import { NO_BALLOTS, type Server, type View } from '../server/server.js';
import { learnerSession } from '../server/session.js';
import { candidateOf } from '../server/vote.js';
import { zxidToHex } from '../server/zxid.js';
import type { Move, Step } from './action.js';
import { beginToLead } from './lifecycle.js';
import type { Context } from './setup.js';

/** The operator asks whoever leads, and asks again if the change is lost. */
export function leaderReconfigMoves(leader: Leader, context: Context): Move[] {
  const { change } = context;
  const { id: server, session } = leader;
  if (session.successor !== undefined) {
    const event = { kind: 'handed-over', leader: session.successor } as const;
    const take = (): Step => ({ server: asServer(turnToVote(leader, context)), sent: [], event });
    return [{ action: { action: 'hand-over', server }, take }];
  }
  if (change?.by !== 'reconfig' || !acceptsReconfig(leader, change.to)) return [];
  const { leader: proposer, event } = propose(leader);
  const version = proposer.session.outstanding.at(-1)?.write.zxid;
  if (event.kind !== 'proposed' || version === undefined) return [];
  const pending = withPending(proposer, { version, ensemble: change.to });
  const take = (): Step => ({
    server: asServer(leader.memory ? withProposalSent(pending) : pending),
    sent: [],
    event: { kind: 'config-proposed', version: event.zxid },
  });
  return [{ action: { action: 'reconfig', server }, take }];
}

/** A follower hears of the change when it is proposed, and an observer only when it is committed. */
export function learnerReconfigMoves(leader: Leader, learner: Learner, context: Context): Move[] {
  const [latest, active] = [lastSeen(leader.disk), leader.disk.config];
  if (!latest || !active || learner.session.phase !== 'serving' || !isAttached(learner, leader)) return [];
  const joint = { server: learner.id, peer: leader.id };
  if (learner.state === 'FOLLOWING' && latest.version > versionOf(lastSeen(learner.disk))) {
    const take = (): Step => ({
      server: asServer(withPending(learner, latest)),
      peer: asServer(leader),
      sent: [],
      event: { kind: 'config-seen', version: zxidToHex(latest.version) },
    });
    return [{ action: { action: 'see-config', ...joint }, take }];
  }
  if (active.version <= versionOf(learner.disk.config)) return [];
  const activation = { config: active, successor: leader.session.successor ?? leader.id };
  const take = (): Step => ({ ...activate(learner, activation, context), peer: asServer(leader) });
  return [{ action: { action: 'activate', ...joint }, take }];
}

/** `PrepRequestProcessor`: one change at a time, and a quorum of the new voters must be following. */
function acceptsReconfig(leader: Leader, to: Ensemble): boolean {
  return (
    isEstablished(leader) &&
    !leader.disk.pending &&
    !hasChanged(leader, to) &&
    includesQuorum(quorumOf(to), [leader.id, ...(leader.session.forwarding ?? [])])
  );
}

/** COMMITANDACTIVATE, or INFORMANDACTIVATE. */
export function activate(before: Learner, { config, successor }: Activation, context: Context): Step {
  const learner = withActive(before, config);
  const keepsLeader = successor === before.proposal.leader;
  const isMajor = changesMembers(before, config) && (!keepsLeader || observes(before) !== observes(learner));
  const currentVote = keepsLeader ? learner.currentVote : designated(successor, config.version);
  return {
    server: asServer(isMajor ? turnToVote({ ...learner, currentVote }, context) : learner),
    sent: [],
    event: {
      kind: 'config-activated',
      version: zxidToHex(config.version),
      turnsTo: isMajor ? successor : null,
    },
  };
}

/** `QuorumPeer.updateServerState` after a reconfig: a new session by its current vote, with no election. */
function turnToVote(before: View, context: Context): View {
  // In a learner's joint step, `context` is the old leader's.
  const own = { ...context, rules: context.rulesOf(before) };
  const view = shutDown(before, own.rules);
  const proposal = candidateOf(view.currentVote);
  if (proposal.leader === view.id) return beginToLead({ ...view, proposal, state: 'LEADING' }, own);
  const state = observes(view) ? 'OBSERVING' : 'FOLLOWING';
  return { ...view, proposal, state, session: learnerSession('connecting') };
}

function asServer(view: View): Server {
  return { view, ballots: NO_BALLOTS };
}
