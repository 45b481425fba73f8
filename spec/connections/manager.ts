// Mirrors `QuorumCnxManager`. It never looks inside a message.

import type { ServerId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import type { Envelope } from '../server/vote.js';
import type { Dialled } from './events.js';
import type { ConnectionRules } from './rules.js';
import {
  type Connections,
  hostOf,
  type Link,
  linkOf,
  UNUSED,
  withBothLinks,
  withHost,
  withLink,
} from './state.js';

/** `toSend`. A message to itself needs no connection, and a full queue drops its oldest. */
export function toSend(
  connections: Connections,
  { to, message }: Envelope,
  rules: ConnectionRules,
): Connections {
  const { from } = message;
  const link = linkOf(connections, from, to);
  if (from === to) return withLink(connections, from, to, { wire: [...link.wire, message] });
  const queue = [...(link.queue ?? []), message].slice(-rules.sendCapacity());
  return withLink(connections, from, to, { ...connectOne(link), queue });
}

/** `connectOne`: it dials, unless it has a socket already. It cannot tell whether that one works. */
function connectOne(link: Link): Link {
  return link.socket === 'none' ? { ...link, dialling: true } : link;
}

/** `connectAll`. */
export function connectAll(connections: Connections, id: ServerId): Connections {
  const links = hostOf(connections, id).links.map((link) => (link.queue ? connectOne(link) : link));
  return withHost(connections, id, { links });
}

/** `haveDelivered`. Whatever its name says, one empty queue is enough. */
export function haveDelivered(connections: Connections, id: ServerId): boolean {
  return hostOf(connections, id).links.some(({ queue }) => queue?.length === 0);
}

export interface Call {
  readonly from: ServerId;
  readonly to: ServerId;
  readonly peerIsUp: boolean;
  /** The caller's own line of its configuration has 0.0.0.0, which is then the address that it announces. */
  readonly announcesWildcard: boolean;
  /** The peer cannot read the caller's opening message. It hangs up, and keeps any connection that it has. */
  readonly isUnreadable?: boolean;
}

/** `initiateConnection` at the caller, and `handleConnection` at its peer. */
export function connect(
  before: Connections,
  { from, to, peerIsUp, announcesWildcard, isUnreadable }: Call,
  rulesOf: (id: ServerId) => ConnectionRules,
): { connections: Connections; event: Dialled } {
  const { blocked, socket } = linkOf(before, from, to);
  const dialled = withLink(before, from, to, { dialling: false });
  if (blocked || !peerIsUp || isUnreadable) {
    const result = (blocked && 'blocked') || (peerIsUp ? 'unreadable' : 'peer-down');
    return { connections: dialled, event: { kind: 'dialled', result, closed: false, repeated: [] } };
  }
  // Whichever of them called, the peer gives up any connection that it had with the caller.
  const closed = socket === 'open';
  const cleared = withLink(closed ? close(dialled, from, to) : dialled, to, from, { socket: 'none' });
  const done = (connections: Connections, result: Dialled['result'], repeated: ServerId[] = []) => ({
    connections,
    event: { kind: 'dialled', result, closed, repeated } as const,
  });

  const [ours, theirs] = [linkOf(cleared, from, to), linkOf(cleared, to, from)];
  if (from > to) {
    const ends = [theirs, ours];
    const opened = ends.reduce(
      (all, end) => withLink(all, end.from, end.to, open(end, rulesOf(end.from))),
      cleared,
    );
    const repeated = ends.filter((end) => repeatsLast(end, rulesOf(end.from))).map((end) => end.from);
    return done(opened, 'kept', repeated);
  }
  // A wildcard address reaches the peer's own listener, and the peer takes that socket for the caller's.
  if (announcesWildcard && rulesOf(to).callsBackWildcard() && !theirs.dialling) {
    const looped = withLink(cleared, to, from, { socket: 'looped', queue: theirs.queue ?? [] });
    return done(looped, 'call-back-looped');
  }
  return done(withLink(cleared, to, from, connectOne(theirs)), 'call-back');
}

/** The beginning of `SendWorker.run`. */
function open(link: Link, rules: ConnectionRules): Link {
  const wire = link.last && repeatsLast(link, rules) ? [...link.wire, link.last] : link.wire;
  return { ...link, socket: 'open', queue: link.queue ?? [], wire };
}

function repeatsLast({ last, queue }: Link, rules: ConnectionRules): boolean {
  return last !== null && rules.repeatsLastMessage(queue?.length ?? 0);
}

export function canTransmit({ socket, queue }: Link): boolean {
  return socket !== 'none' && queue !== null && queue.length > 0;
}

/** One turn of the loop in `SendWorker.run`. */
export function transmit(connections: Connections, { from, to, socket, queue, wire }: Link): Connections {
  const [last, ...rest] = queue ?? [];
  return withLink(connections, from, to, {
    queue: rest,
    last,
    wire: socket === 'open' ? [...wire, last] : wire,
  });
}

/** `SendWorker.finish` at both ends. Neither dials again until it has something to send, or times out. */
export function close(connections: Connections, a: ServerId, b: ServerId): Connections {
  return withBothLinks(connections, a, b, { socket: 'none', wire: [] });
}

/** A server goes down. What it has written still arrives, and only a working connection tells its peer. */
export function shutDown(connections: Connections, id: ServerId): Connections {
  return produce(connections, (hosts) => {
    for (const host of hosts) {
      if (host.id === id) host.recvqueue = [];
      for (const link of host.links) {
        if (link.to === id) link.wire = [];
        if (link.from === id) Object.assign(link, UNUSED);
        else if (link.to === id && link.socket === 'open') link.socket = 'none';
      }
    }
  });
}
