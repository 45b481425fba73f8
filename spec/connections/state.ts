import type { ServerId } from '../server/ensemble.js';
import type { Notification } from '../server/vote.js';

/** Every server's side of the `tcp` network, in id order. */
export type Connections = readonly Host[];

export interface Host {
  readonly id: ServerId;
  /** To every server, in id order. The link to itself is only ever a wire. */
  readonly links: readonly Link[];
  /** `FastLeaderElection.recvqueue`: what the receiver thread has passed on, and the loop has yet to poll. */
  readonly recvqueue: readonly Notification[];
  /** A fault: its quorum port will not bind, so it can be elected but never lead. */
  readonly cannotBind: boolean;
}

/** What one server holds for one peer. */
export interface Link {
  readonly from: ServerId;
  readonly to: ServerId;
  /**
   * Its entry in `senderWorkerMap`. `open` is so at both ends. The last two only look open: a `dead`
   * connection carries nothing, and a `looped` one leads back to the server that opened it.
   */
  readonly socket: 'none' | 'open' | 'dead' | 'looped';
  /** `inprogressConnections`: it has begun to open a connection. */
  readonly dialling: boolean;
  /** A fault: it cannot open a connection to this peer, though it can use one that the peer opens. */
  readonly blocked: boolean;
  /** Its entry in `queueSendMap`, oldest first. Null until it first sends or connects. */
  readonly queue: readonly Notification[] | null;
  /** Its entry in `lastMessageSent`. */
  readonly last: Notification | null;
  /** Written to the socket, and not yet handled by the peer's receiver thread. Oldest first. */
  readonly wire: readonly Notification[];
}

export const UNUSED = { socket: 'none', dialling: false, queue: null, last: null } as const;

export function noConnections(ids: readonly ServerId[]): Connections {
  return ids.map((from) => ({
    id: from,
    links: ids.map((to) => ({ from, to, ...UNUSED, blocked: false, wire: [] })),
    recvqueue: [],
    cannotBind: false,
  }));
}

export function hostOf(connections: Connections, id: ServerId): Host {
  for (const host of connections) if (host.id === id) return host;
  throw new Error(`there is no server ${id}`);
}

export function linkOf(connections: Connections, from: ServerId, to: ServerId): Link {
  for (const link of hostOf(connections, from).links) if (link.to === to) return link;
  throw new Error(`there is no server ${to}`);
}

/** By sender, and then by recipient. */
export function linksOf(connections: Connections): Link[] {
  return connections.flatMap(({ links }) => links);
}

export function withHost(connections: Connections, id: ServerId, changes: Partial<Host>): Connections {
  // This is on the hot path, where `produce` is too slow.
  return connections.map((host) => (host.id === id ? { ...host, ...changes } : host));
}

export function withLink(
  connections: Connections,
  from: ServerId,
  to: ServerId,
  changes: Partial<Link>,
): Connections {
  // This is on the hot path, where `produce` is too slow.
  const links = hostOf(connections, from).links.map((link) =>
    link.to === to ? { ...link, ...changes } : link,
  );
  return withHost(connections, from, { links });
}

export function withBothLinks(
  connections: Connections,
  a: ServerId,
  b: ServerId,
  changes: Partial<Link>,
): Connections {
  return withLink(withLink(connections, a, b, changes), b, a, changes);
}
