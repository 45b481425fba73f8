// Mirrors `FastLeaderElection.lookForLeader`, one poll of its queue at a time.

import { heedsOracle, isGranted, needsOracle } from '../oracle/verifier.js';
import { roleOf } from '../server/configuration.js';
import { type ServerId, withId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import {
  type Ballots,
  NO_BALLOTS,
  proposalVote,
  type Server,
  type View,
  withDiskInMemory,
} from '../server/server.js';
import {
  candidateOf,
  compareCandidates,
  type Envelope,
  NOBODY,
  type Notification,
  notificationFrom,
  type Tally,
  type Vote,
  voteOf,
  withVote,
} from '../server/vote.js';
import { basisOf } from './basis.js';
import type { Decided, ElectionEvent } from './events.js';
import { agreeing } from './rules.js';
import type { ElectionContext, ElectionStep } from './step.js';

/** A new round: it proposes itself, and tells every voter, itself included. */
export function lookForLeader(server: Server, context: ElectionContext): ElectionStep {
  // At the depth `replicated`, the end of its last session has already dealt with its memory.
  const self =
    server.view.memory || context.rules.keepsDatabase() ? server.view : withDiskInMemory(server.view);
  const proposal = candidateOf(context.rules.initialVote(self, context.quorum));
  const view: View = { ...self, state: 'LOOKING', round: self.round + 1, proposal, session: null };
  return {
    server: { view, ballots: NO_BALLOTS },
    sent: broadcast(view, context),
    event: { kind: 'started', round: view.round },
  };
}

/** The poll returned a notification. The finalize wait throws it away, unless it ends the wait. */
export function handleNotification(before: Server, n: Notification, context: ElectionContext): ElectionStep {
  const { view, ballots } = before;
  const server =
    n.leader === view.id ? withBallots(before, { supporters: withId(ballots.supporters, n.from) }) : before;
  if (ballots.wait !== 'finalizing') return dispatch(server, n, context);
  if (!context.rules.interruptsWait(n, view, context.quorum)) return silent(server, { kind: 'discarded' });
  const wait = heedsOracle(context) && !ballots.needsGrant ? 'interrupted' : 'none';
  const step = dispatch(withBallots(server, { wait }), n, context);
  return produce(step, ({ event }) => {
    event.interrupted = true;
  });
}

/** The finalize wait ended with nothing better. */
export function finalize(server: Server, context: ElectionContext): ElectionStep {
  return decideForProposal(server, 'finalize', context);
}

/** The poll timed out. With an oracle, the last tally is then tested again, and no finalize wait follows. */
export function timeout(server: Server, context: ElectionContext): ElectionStep {
  const resent = context.rules.resendsOnTimeout(server.view);
  const sent = resent ? broadcast(server.view, context) : [];
  if (!decidesOnTimeout(server, context)) return { server, sent, event: { kind: 'timed-out', resent } };
  return { ...decideForProposal(server, 'oracle', context), sent };
}

/** `revalidateVoteset`: the last tally was a majority whose wait was interrupted, or it is a quorum by a grant now. */
export function decidesOnTimeout({ ballots }: Server, { majority }: ElectionContext): boolean {
  return ballots.wait === 'interrupted' || (ballots.needsGrant === true && majority !== undefined);
}

/** The tally was tested earlier, so a grant that it rested on may have been taken back since. */
function decideForProposal(server: Server, how: Decided['how'], context: ElectionContext): ElectionStep {
  const step = decide(server, proposalVote(server.view), how, server.ballots.recvset, context);
  return server.ballots.needsGrant ? byGrant(step) : step;
}

function dispatch(server: Server, n: Notification, context: ElectionContext): ElectionStep {
  const { rules, quorum } = context;
  if (!rules.acceptsNotification(n, server.view, quorum)) {
    return silent(server, { kind: 'ignored', why: 'invalid-candidate' });
  }
  switch (n.state) {
    case 'LOOKING':
      if (!rules.acceptsLookingVote(n, server.view, quorum))
        return silent(server, { kind: 'ignored', why: 'no-data' });
      if (n.round < server.view.round) return silent(server, { kind: 'ignored', why: 'lower-round' });
      return countLookingVote(server, n, context);
    case 'FOLLOWING':
    case 'LEADING':
      return noteSettledVote(server, n, context);
    case 'OBSERVING':
      return silent(server, { kind: 'ignored', why: 'observer' });
  }
}

/** It takes a higher round or a better vote, records the sender's, and tests its proposal for a quorum. */
function countLookingVote(before: Server, n: Notification, context: ElectionContext): ElectionStep {
  const { rules, quorum } = context;
  const higher = n.round > before.view.round;
  const better = !higher && rules.totalOrderPredicate(n, proposalVote(before.view), quorum);
  const taken = higher ? rules.proposalInHigherRound(n, before.view, quorum) : better && n;
  const view = taken ? { ...before.view, round: n.round, proposal: candidateOf(taken) } : before.view;
  const sent = taken ? broadcast(view, context) : [];

  const kept =
    higher && rules.clearsTallyInHigherRound(before.view) ? NO_BALLOTS.recvset : before.ballots.recvset;
  const entry = rules.recvsetEntry(n);
  const recvset = entry ? withVote(kept, n.from, entry) : kept;
  const proposal = proposalVote(view);
  if (rules.decidesAtOnce(recvset, proposal, view, quorum)) {
    return { ...decide({ view, ballots: before.ballots }, proposal, 'at-once', recvset, context), sent };
  }

  const won = rules.termPredicate(recvset, proposal, quorum);
  const adopted = higher ? compareCandidates(proposal, n) === 0 : better;
  const incumbent = higher ? rules.initialVote(before.view, quorum) : before.view.proposal;
  const server = withBallots(
    { view, ballots: before.ballots },
    { recvset, wait: won ? 'finalizing' : 'none' },
  );
  return {
    server: context.mayBeGranted ? withVoteSet(server, context) : server,
    sent,
    event: {
      kind: 'counted',
      round: higher ? 'higher' : 'equal',
      adopted,
      basis: basisOf(n, incumbent, adopted, quorum),
      quorum: won ? agreeing(recvset, proposal, rules) : null,
    },
  };
}

function withVoteSet(
  { view, ballots }: Server,
  { rules, quorum, majority = quorum }: ElectionContext,
): Server {
  const { needsGrant: _earlier, ...rest } = ballots;
  const isMajority = rules.termPredicate(ballots.recvset, proposalVote(view), majority);
  return { view, ballots: isMajority ? rest : { ...rest, needsGrant: true } };
}

/** `receivedFollowingNotification` and `receivedLeadingNotification`. Neither changes the proposal. */
function noteSettledVote(before: Server, n: Notification, context: ElectionContext): ElectionStep {
  const { rules, quorum } = context;
  const { view, ballots } = before;
  const sameRound = n.round === view.round;
  const entry = sameRound ? rules.recvsetEntry(n) : null;
  const recvset = entry ? withVote(ballots.recvset, n.from, entry) : ballots.recvset;
  if (entry && rules.joinsInRound(recvset, ballots.outOfElection, n, view, quorum)) {
    return decide(before, n, 'same-round', recvset, context);
  }

  const vote = rules.outOfElectionEntry(n);
  const outOfElection = withVote(ballots.outOfElection, n.from, vote);
  if (rules.ooePredicate(outOfElection, outOfElection, vote, view, quorum)) {
    // It takes over the ensemble's round, even a lower one.
    const joined = produce(before, (draft) => {
      draft.view.round = n.round;
    });
    return decide(joined, n, 'out-of-election', outOfElection, context, vote);
  }
  // An oracle that is asked, and refuses, tells it to follow any server that says that it leads.
  if (heedsOracle(context) && n.state === 'LEADING' && needsOracle(view) && !isGranted(view))
    return decide(before, n, 'oracle', outOfElection, context);
  return silent(withBallots(before, { recvset, outOfElection }), { kind: 'noted', sameRound });
}

/** `setPeerState` and `leaveInstance`. Nothing is sent: others learn of it only by asking. */
function decide(
  server: Server,
  vote: Vote,
  how: Decided['how'],
  tally: Tally,
  context: ElectionContext,
  probe: Vote = vote,
): ElectionStep {
  const { id } = server.view;
  const leads = vote.leader === id;
  const learningState = roleOf(server.view, context.quorum) === 'observer' ? 'OBSERVING' : 'FOLLOWING';
  const view: View = {
    ...server.view,
    state: leads ? 'LEADING' : learningState,
    proposal: candidateOf(vote),
    currentVote: voteOf(context.rules.decidedVote(voteOf(vote))),
  };
  const supporters: readonly ServerId[] = leads ? server.ballots.supporters : [];
  const leader = vote.leader === NOBODY ? null : vote.leader;
  const quorum = agreeing(tally, probe, context.rules);
  const step = silent({ view, ballots: NO_BALLOTS }, { kind: 'decided', how, leader, quorum, supporters });
  return context.majority?.contains(quorum) === false ? byGrant(step) : step;
}

function byGrant(step: ElectionStep): ElectionStep {
  return step.event.kind === 'decided' ? { ...step, event: { ...step.event, granted: true } } : step;
}

/** `sendNotifications`. Observers are not told: they hear only the answers to their own questions. */
function broadcast(view: View, { quorum }: ElectionContext): Envelope[] {
  const message = notificationFrom(view, proposalVote(view));
  return quorum.voters.map((to) => ({ to, message }));
}

function withBallots({ view, ballots }: Server, changes: Partial<Ballots>): Server {
  // This is on the hot path, where `produce` is too slow.
  return { view, ballots: { ...ballots, ...changes } };
}

function silent(server: Server, event: ElectionEvent): ElectionStep {
  return { server, sent: [], event };
}
