// The first rule of the calm schedule, "deliver what is in flight", on the `tcp` network.
import type { Action } from '../cluster/action.js';
import { canTransmit } from '../connections/manager.js';
import { type Connections, hostOf, type Link, linkOf, linksOf } from '../connections/state.js';
import type { ServerId } from '../server/ensemble.js';
import { isRunning, type Server } from '../server/server.js';
import type { Notification } from '../server/vote.js';

/** `RECV_CAPACITY`. Beyond it the real server drops messages, which the model never does. */
const MAX_WIRE = 100;

/** A run whose connections are being served. */
export interface Traffic {
  connections(): Connections;
  act(action: Action): void;
  /** False only across a scenario's partition, where a dial or a message waits. */
  reach(a: ServerId, b: ServerId): boolean;
  /** Chatter never ends, so it stays on its wire until another message is behind it. */
  isChatter(message: Notification): boolean;
}

/**
 * Gives each link one turn, so that none is starved: its dial ends, and what is on its wire arrives.
 * Threads are quicker than the network, so queues are emptied after every step. False if nothing was left to do.
 */
export function serveLinks(traffic: Traffic): boolean {
  const before = traffic.connections();
  for (const { id } of before) emptyQueues(traffic, id);
  for (const { id: from } of before) {
    for (const { id: to } of before) {
      if (!traffic.reach(from, to)) continue;
      if (linkOf(traffic.connections(), from, to).dialling) {
        traffic.act({ action: 'connect', server: from, peer: to });
        emptyQueues(traffic, from);
        emptyQueues(traffic, to);
      }
      const { wire } = linkOf(traffic.connections(), from, to);
      const due = wire.findLastIndex((message) => !traffic.isChatter(message)) + 1;
      for (const message of wire.slice(0, due)) {
        traffic.act({ action: 'receive', server: to, message });
        // The answer to chatter is pushed out of its queue by the answer to the message behind it.
        if (!traffic.isChatter(message)) emptyQueues(traffic, to);
      }
    }
  }
  return traffic.connections() !== before;
}

function emptyQueues(traffic: Traffic, server: ServerId): void {
  for (;;) {
    const { recvqueue, links } = hostOf(traffic.connections(), server);
    const link = links.find(canTransmit);
    if (recvqueue.length > 0) traffic.act({ action: 'poll', server, message: recvqueue[0] });
    else if (link) traffic.act({ action: 'transmit', server, peer: link.to, message: link.queue?.[0] });
    else return;
  }
}

/** Votes that chase each other can multiply, and a run in which they do never repeats. */
export function isFlooded(connections: Connections): boolean {
  return connections.some(({ links }) => links.some(({ wire }) => wire.length > MAX_WIRE));
}

/** All that a timeout depends on. Resends that change neither this nor a server would change nothing again. */
export function linkSummary(connections: Connections): string {
  return linksOf(connections)
    .map(({ socket, queue }) => `${socket}${queue && Math.min(queue.length, 1)}`)
    .join();
}

/** What a calm run can still read of the connections, for telling whether it has come full circle. */
export function liveLinks(
  connections: Connections,
  servers: readonly Server[],
  isChatter: Traffic['isChatter'],
): Link[] {
  const running = servers.flatMap(({ view }) => (isRunning(view) ? view.id : []));
  return linksOf(connections).map((link) => {
    if (!running.includes(link.to)) return { ...link, last: null, queue: link.queue?.slice(-1) ?? null };
    const ends = [link, linkOf(connections, link.to, link.from)];
    const mayReopen = ends.some(({ socket, dialling }) => socket === 'none' || dialling);
    return {
      ...link,
      last: mayReopen ? link.last : null,
      wire: link.wire.filter((message) => !isChatter(message)),
    };
  });
}
