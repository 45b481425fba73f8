import type { ServerId } from '../server/ensemble.js';
import type { View } from '../server/server.js';
import type { ConnectionFault } from './events.js';
import { close } from './manager.js';
import { type Connections, hostOf, withBothLinks, withHost, withLink } from './state.js';

/** A fault, and where it strikes. Only a `break` heals by itself. */
export interface Strike {
  readonly fault: ConnectionFault;
  readonly server: ServerId;
  /** For all but `no-bind`. */
  readonly peer?: ServerId;
}

/** How many faults a search may cause, and of which kinds. */
export interface FaultAllowance {
  readonly budget: number;
  readonly kinds: readonly ConnectionFault[];
}

/** What can befall a server now. A server that is LEADING has bound its port already. */
export function strikesAt(connections: Connections, { id, state }: Pick<View, 'id' | 'state'>): Strike[] {
  const { links, cannotBind } = hostOf(connections, id);
  const strikes: Strike[] = [];
  for (const { to: peer, socket, blocked } of links) {
    if (socket === 'open')
      strikes.push({ fault: 'break', server: id, peer }, { fault: 'dead', server: id, peer });
    if (peer !== id && !blocked) strikes.push({ fault: 'one-way', server: id, peer });
  }
  if (!cannotBind && state !== 'LEADING') strikes.push({ fault: 'no-bind', server: id });
  return strikes;
}

export function strike(connections: Connections, { fault, server, peer = server }: Strike): Connections {
  switch (fault) {
    case 'break':
      return close(connections, server, peer);
    case 'dead':
      return withBothLinks(connections, server, peer, { socket: 'dead', wire: [] });
    case 'one-way':
      return withLink(connections, server, peer, { blocked: true });
    case 'no-bind':
      return withHost(connections, server, { cannotBind: true });
  }
}

/** The constructor of `Leader` throws: it takes no step of the handshake, and no learner reaches it. */
export function failsToLead(connections: Connections | undefined, { id, state }: View): boolean {
  return state === 'LEADING' && connections !== undefined && hostOf(connections, id).cannotBind;
}
