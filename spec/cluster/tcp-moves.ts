// What a server can do on the `tcp` network, and what any of its steps does to that network.

import { FAULT_ACTIONS } from '../connections/events.js';
import { type Strike, strike, strikesAt } from '../connections/faults.js';
import { canTransmit, connect, shutDown, toSend, transmit } from '../connections/manager.js';
import {
  type Connections,
  hostOf,
  type Link,
  linkOf,
  withBothLinks,
  withLink,
} from '../connections/state.js';
import type { ServerId } from '../server/ensemble.js';
import { isRunning, type Server } from '../server/server.js';
import { type Action, losesOwnMessages, type Move, type Step } from './action.js';
import { contextOfId, type Setup } from './setup.js';
import { poll, receiveFrom, timeOut } from './tcp-threads.js';

/** The steps of its connection threads, its receiver thread and its election loop. */
export function trafficMoves(
  server: Server,
  servers: readonly Server[],
  connections: Connections,
  setup: Setup,
): Move[] {
  const { view } = server;
  if (!isRunning(view)) return [];
  const { id } = view;
  const context = setup.contextOf(view);
  const { links, recvqueue } = hostOf(connections, id);
  const moves: Move[] = [];
  const offer = (action: Omit<Action, 'server'>, take: () => Step): void => {
    moves.push({ action: { ...action, server: id }, take });
  };
  for (const link of links) {
    const { to: peer } = link;
    if (link.dialling) {
      const peerIsUp = servers.some((other) => other.view.id === peer && isRunning(other.view));
      offer({ action: 'connect', peer }, () => ({
        server,
        sent: [],
        ...dial(connections, link, peerIsUp, setup),
      }));
    }
    if (canTransmit(link)) {
      offer({ action: 'transmit', peer, message: link.queue?.[0] }, () => ({
        server,
        sent: [],
        event: { kind: 'transmitted', lost: link.socket !== 'open' },
        connections: transmit(connections, link),
      }));
    }
    const incoming = linkOf(connections, peer, id);
    const [message] = incoming.wire;
    if (message)
      offer({ action: 'receive', message }, () => receiveFrom(server, incoming, connections, context));
  }
  if (recvqueue.length > 0)
    offer({ action: 'poll', message: recvqueue[0] }, () => poll(server, connections, context));
  return moves;
}

/** A link's dial ends. Each of the two servers goes by its own rules. */
export function dial(
  connections: Connections,
  { from, to }: Link,
  peerIsUp: boolean,
  setup: Setup,
): ReturnType<typeof connect> {
  const opening = setup.wire?.opening({ id: from }, { id: to });
  const announcesWildcard = setup.wildcardAddresses === true && opening?.addresses.length !== 0;
  const call = { from, to, peerIsUp, announcesWildcard, isUnreadable: opening === null };
  return connect(connections, call, (id) => contextOfId(setup, id).rules);
}

export function faultMoves(server: Server, connections: Connections): Move[] {
  return strikesAt(connections, server.view).map((struck) => ({
    action: actionOf(struck),
    connectionFault: struck.fault,
    take: () => ({
      server,
      sent: [],
      event: { kind: 'connection-fault', fault: struck.fault },
      connections: strike(connections, struck),
    }),
  }));
}

export function actionOf({ fault, server, peer }: Strike): Action {
  return { action: FAULT_ACTIONS[fault], server, ...(peer !== undefined && { peer }) };
}

/** A server's own moves as they are on `tcp`: a poll times out only if `recvqueue` is empty. */
export function withTcpTimers(moves: Move[], server: Server, connections: Connections, setup: Setup): Move[] {
  const isIdle = hostOf(connections, server.view.id).recvqueue.length === 0;
  return moves.flatMap((move) => {
    const { action } = move.action;
    if (action === 'finalize') return isIdle ? move : [];
    if (action !== 'timeout') return move;
    return isIdle ? { ...move, take: () => timeOut(server, connections, setup.contextOf(server.view)) } : [];
  });
}

export function connectionsAfter(before: Connections, step: Step, setup: Setup): Connections {
  const { view } = step.server;
  const losesOwn = losesOwnMessages(step.event);
  if (losesOwn && !isRunning(view)) return shutDown(before, view.id);
  const after = step.connections ?? before;
  const { rules } = setup.contextOf(view);
  return step.sent
    .filter(({ to }) => setup.ids.includes(to))
    .reduce(
      (connections, envelope) => toSend(connections, envelope, rules),
      losesOwn ? withLink(after, view.id, view.id, { wire: [] }) : after,
    );
}

/** The election before the run left a connection between every two servers of which one votes, if they can have one. */
export function resumeConnections(
  before: Connections,
  id: ServerId,
  servers: readonly Server[],
  { quorum: { voters }, wire }: Setup,
): Connections {
  return servers
    .filter(({ view }) => isRunning(view) && (voters.includes(id) || voters.includes(view.id)))
    .filter(({ view }) => wire?.contact({ id }, view) !== 'cut-off')
    .reduce((all, { view }) => withBothLinks(all, id, view.id, { socket: 'open', queue: [] }), before);
}
