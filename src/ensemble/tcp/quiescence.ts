// A state is quiescent if a calm run can go on from it only by a give-up: the links are empty, no wait or
// handshake is under way, and resends change nothing. Each test here can only prove that a state is not
// quiescent, so a test that misses a case costs time and loses no failure.

import { handshakeMoves } from '../../../spec/cluster/moves.js';
import type { Context, Setup } from '../../../spec/cluster/setup.js';
import { failsToLead } from '../../../spec/connections/faults.js';
import { type Connections, linkOf, linksOf } from '../../../spec/connections/state.js';
import { handleNotification } from '../../../spec/election/look-for-leader.js';
import { receive } from '../../../spec/election/receiver.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { proposalVote, type Server, type View } from '../../../spec/server/server.js';
import { type Notification, notificationOf } from '../../../spec/server/vote.js';
import { asRead } from '../../../spec/wire/arrival.js';

/** `views` are those of the running servers. */
export function isHandshaking(views: readonly View[], connections: Connections, setup: Setup): boolean {
  const inTouch = views.filter((view) => !failsToLead(connections, view));
  return inTouch.some((view) => {
    const leader = inTouch.find(({ id }) => id === view.proposal.leader);
    return handshakeMoves(view, leader, setup.contextOf(leader ?? view)).length > 0;
  });
}

/** Such a state is unreachable, because a leader that has taken a step of the handshake had bound its port. */
export function leadsWithoutPort(views: readonly View[], connections: Connections): boolean {
  return views.some((view) => failsToLead(connections, view) && view.session?.phase !== 'epoch-reports');
}

/** Whether a LOOKING server's next timeout will give it, or a voter, a socket that it lacks. */
export function willDial(views: readonly View[], connections: Connections, { quorum, wire }: Setup): boolean {
  return linksOf(connections).some(
    ({ from, to }) =>
      from !== to &&
      quorum.voters.includes(to) &&
      views.some(({ id, state }) => id === from && state === 'LOOKING') &&
      views.some(({ id }) => id === to) &&
      (!wire || wire.contact({ id: from }, { id: to }) === 'open') &&
      [linkOf(connections, from, to), linkOf(connections, to, from)].every(
        ({ socket, blocked }) => socket === 'none' && !blocked,
      ),
  );
}

/** What reaches a LOOKING server's loop in each round of resends, as it reads it, for as long as no view changes. */
export function resentMail(
  self: View,
  views: readonly View[],
  connections: Connections,
  setup: Setup,
): readonly Notification[] {
  const voteOf = (view: View): Notification => notificationOf(view.id, proposalVote(view));
  const votes = (view: View): boolean => setup.quorum.voters.includes(view.id);
  const peers = views.filter(({ id }) => linkOf(connections, self.id, id).socket === 'open');
  const heard = peers.filter(votes).flatMap((peer) => {
    if (peer.state === 'LOOKING' && votes(self)) return voteOf(peer);
    const context = setup.contextOf(peer);
    const [question] = heardBy(peer, [voteOf(self)], context);
    const answer = question && receive(peer, question, context).answer;
    return answer ? notificationOf(peer.id, answer) : [];
  });
  // If no send queue is empty, a timeout only dials, so the server does not even hear its own vote.
  const resends = linksOf(connections).some(({ from, socket }) => from === self.id && socket !== 'none');
  return heardBy(self, votes(self) && resends ? [voteOf(self), ...heard] : heard, setup.contextOf(self));
}

/** Those of the messages that get past the server's receiver thread now, as it reads them. */
function heardBy(self: View, messages: readonly Notification[], { wire }: Context): readonly Notification[] {
  if (!wire) return messages;
  if (self.deaf) return [];
  return messages.map((message) => asRead(self, message, wire)).filter((read) => typeof read !== 'string');
}

/** Whether the mail from `resentMail` is sure to change the server, in whatever order it arrives. */
export function isChangedByMail(server: Server, mail: readonly Notification[], context: Context): boolean {
  const { view, ballots } = server;
  if (ballots.wait !== 'none') return true;
  // A wait that nothing interrupts ends in a decision. One that is interrupted may first swallow the rest.
  const interrupters = mail.filter((message) => context.rules.interruptsWait(message, view, context.quorum));
  return (interrupters.length > 0 ? interrupters : mail).some((message) => {
    const after = handleNotification(server, message, context).server;
    return (
      !sameValue(after.view, view) ||
      !sameValue(after.ballots.recvset, ballots.recvset) ||
      !sameValue(after.ballots.outOfElection, ballots.outOfElection) ||
      (after.ballots.wait === 'finalizing' && interrupters.length === 0)
    );
  });
}

/**
 * Whether a voter has yet to count its own vote, or to act on it. That vote needs no resend, since a message
 * to oneself is never lost. But a wait can swallow it, so this holds only if none of `everSent`, the messages
 * that the server may have had, can end a wait and leave its proposal as it is.
 */
export function missesOwnVote(server: Server, everSent: readonly Notification[], context: Context): boolean {
  const { view, ballots } = server;
  const { rules, quorum } = context;
  const [own] = heardBy(view, [notificationOf(view.id, proposalVote(view))], context);
  if (!own || !quorum.voters.includes(view.id)) return false;
  const { server: after, event } = handleNotification(server, own, context);
  // A settled vote joins `recvset` with no test for a quorum. Without one, the last test was on this tally.
  const wins = event.kind === 'decided' || after.ballots.wait === 'finalizing';
  const isMissing =
    (wins && ballots.outOfElection.size === 0) ||
    (event.kind !== 'decided' && !sameValue(after.ballots.recvset, ballots.recvset));
  const keepsProposal = (message: Notification): boolean =>
    message.state !== 'LOOKING' ||
    sameValue(proposalVote(handleNotification(server, message, context).server.view), proposalVote(view));
  return (
    isMissing &&
    !heardBy(view, everSent, context).some(
      (message) => rules.interruptsWait(message, view, quorum) && keepsProposal(message),
    )
  );
}
