// The calm schedule: no more faults, and timers that fire in the order of their real lengths.

import { countsInBroadcast } from '../handshake/writes.js';
import { offeredConfig } from '../membership/adoption.js';
import type { ServerId } from '../server/ensemble.js';
import { someFormQuorum } from '../server/quorum.js';
import { isAttached, isEstablished, isLeader, isLearner } from '../server/roles.js';
import { isRunning, type Server, type View } from '../server/server.js';
import type { Action, Step } from './action.js';
import { handshakeMoves } from './moves.js';
import { dueOracleMove } from './oracle-moves.js';
import type { Setup } from './setup.js';

/** Whether two servers can talk. Only a scenario's partition makes this false. */
export type Reach = (a: ServerId, b: ServerId) => boolean;
export const EVERYWHERE: Reach = () => true;

/**
 * Whether the step's first message is an observer's answer to a voter. A LOOKING voter answers that in
 * turn, for ever, but never queues it, so its timers fire as if the link were empty.
 */
export function sendsChatter(
  { server, event, sent }: Step,
  setup: Setup,
  servers?: readonly Server[],
): boolean {
  if (!('reply' in event) || event.reply === undefined) return false;
  // Where configurations differ, it is the one who is answered that says who votes, and it may learn better.
  const [{ to, message }] = sent;
  const hearer = setup.change && servers?.find(({ view }) => view.id === to)?.view;
  const { quorum, rules } = hearer
    ? setup.contextOf(hearer)
    : { ...setup.contextOf(server.view), quorum: setup.quorum };
  return !quorum.voters.includes(server.view.id) && !(hearer && offeredConfig(hearer, message, rules));
}

/** Once the links are empty: the end of a finalize wait, a step of the handshake, or else a leader's turn to its oracle. */
export function urgentAction(
  servers: readonly Server[],
  setup: Setup,
  reach: Reach = EVERYWHERE,
): Action | undefined {
  const waiting = servers.find(({ ballots }) => ballots.wait === 'finalizing');
  if (waiting) return { action: 'finalize', server: waiting.view.id };
  const views = servers.map(({ view }) => view);
  for (const view of views) {
    const leader = leaderOf(view, views, reach);
    const moves = handshakeMoves(view, leader, setup.contextOf(leader ?? view));
    // Asking for a reconfig is the operator's step.
    const move = moves.find(
      ({ action }) => action.action !== 'reconfig' && reach(view.id, action.peer ?? view.id),
    );
    if (move) return move.action;
  }
  return dueOracleMove(views, setup)?.action;
}

/** Every running server is behind one established leader, which a quorum sustains. */
export function isSettled(views: readonly View[], setup: Setup, reach: Reach = EVERYWHERE): boolean {
  const leader = views.find(isEstablished);
  return (
    leader !== undefined &&
    !lacksQuorum(leader, views, setup, reach) &&
    views.every((view) => view === leader || !isRunning(view) || serves(view, leader, reach))
  );
}

export interface Turn {
  readonly server: ServerId;
  /** Who has now had a turn. */
  readonly served: readonly ServerId[];
}

/** Who may give up once resends change nothing: learners that have lost their leader, then leaders without a quorum. */
export function dueToGiveUp(views: readonly View[], setup: Setup, reach: Reach = EVERYWHERE): ServerId[] {
  const stranded = views.filter((view) => {
    const leader = leaderOf(view, views, reach);
    return isLearner(view) && !(leader && isAttached(view, leader));
  });
  const deserted = views.filter((view) => isLeader(view) && lacksQuorum(view, views, setup, reach));
  return [...stranded, ...deserted].map(({ id }) => id);
}

/** Nobody has a second turn to give up while another waits for its first, so that no timer is starved. */
export function nextTurn(
  views: readonly View[],
  served: readonly ServerId[],
  setup: Setup,
  reach: Reach = EVERYWHERE,
): Turn | undefined {
  const due = dueToGiveUp(views, setup, reach);
  if (due.length === 0) return undefined;
  const server = due.find((id) => !served.includes(id));
  return server === undefined
    ? { server: due[0], served: [due[0]] }
    : { server, served: setup.ids.filter((id) => id === server || served.includes(id)) };
}

function leaderOf(view: View, views: readonly View[], reach: Reach): View | undefined {
  return views.find(({ id }) => id === view.proposal.leader && reach(id, view.id));
}

export function serves(view: View, leader: View, reach: Reach = EVERYWHERE): boolean {
  return view.session?.phase === 'serving' && isAttached(view, leader) && reach(view.id, leader.id);
}

/** The check that `Leader.lead` makes at each tick, of the servers that answer its pings. */
export function lacksQuorum(leader: View, views: readonly View[], setup: Setup, reach = EVERYWHERE): boolean {
  if (!isEstablished(leader) || leader.session.successor !== undefined || leader.session.stepsDown)
    return true;
  const context = setup.contextOf(leader);
  const counted = followersOf(leader, views, reach).filter((view) => countsInBroadcast(view, context));
  const ids = counted.map(({ id }) => id);
  return !someFormQuorum(context.quorum, ids);
}

/** The leader, and all that serve it. */
export function followersOf(leader: View, views: readonly View[], reach = EVERYWHERE): View[] {
  return views.filter((view) => view === leader || serves(view, leader, reach));
}
