// Lists the states that the connection between two servers can reach. The manager never looks inside a
// message, so this searches its functions with one blank message, which either server may send at any time.

import type { Cluster } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { contextOfId } from '../../../spec/cluster/setup.js';
import { dial } from '../../../spec/cluster/tcp-moves.js';
import { type FaultAllowance, type Strike, strike, strikesAt } from '../../../spec/connections/faults.js';
import { canTransmit, connectAll, shutDown, toSend, transmit } from '../../../spec/connections/manager.js';
import { type Connections, type Link, linkOf } from '../../../spec/connections/state.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isRunning } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE, makeVote, type Notification, notificationOf } from '../../../spec/server/vote.js';
import { GraphSearch } from '../../engine/graph-search.js';

export type Pair = readonly [low: ServerId, high: ServerId];

/** A connection with nothing left to do: no dial is under way, and what can be written has been. */
export interface PairState {
  /** From the lower id, and from the higher. Every message in them is blank. */
  readonly links: readonly Link[];
  readonly up: readonly ServerId[];
  /** The fewest faults that lead to it. */
  readonly strikes: readonly Strike[];
}

export interface PairBounds extends FaultAllowance {
  /** Whether a server that has gone down can come back. */
  readonly restarts: boolean;
}

interface Node {
  readonly connections: Connections;
  readonly up: readonly ServerId[];
  /** Those that are down and may yet start. */
  readonly off: readonly ServerId[];
  readonly strikes: readonly Strike[];
}

export function blankFrom(id: ServerId): Notification {
  return notificationOf(id, makeVote(EMPTY_CANDIDATE, -1));
}

/** The states with fewer faults come first. */
export function pairStates(pair: Pair, cluster: Cluster, setup: Setup, bounds: PairBounds): PairState[] {
  const up = pair.filter((id) => cluster.servers.some(({ view }) => view.id === id && isRunning(view)));
  const off = pair.filter((id) => !up.includes(id) && !setup.down.includes(id));
  const search = new GraphSearch<Node>((node) => canonicalKey({ ...node, strikes: null }));
  const add = (node: Node): void => search.add({ ...node, connections: blanked(node.connections, pair) });
  const states: PairState[] = [];
  // A fault is taken only once the frontier is empty, so each state is first met with its fewest faults.
  const afterFault: Node[] = [{ connections: cluster.connections ?? [], up, off, strikes: [] }];
  for (let spent = 0; spent <= bounds.budget && afterFault.length > 0; spent++) {
    afterFault.splice(0).forEach(add);
    for (let node = search.next(); node; node = search.next()) {
      const links = [linkOf(node.connections, ...pair), linkOf(node.connections, pair[1], pair[0])];
      if (!links.some((link) => link.dialling || canTransmit(link)))
        states.push({ links, up: node.up, strikes: node.strikes });
      for (const link of links) {
        stepsOf(node, link, setup, bounds).forEach(add);
        afterFault.push(...faultsOf(node, link, bounds));
      }
    }
  }
  return states;
}

/** Keeps only the pair's links, with blank messages. A queue keeps one, since another can be sent at any time. */
function blanked(connections: Connections, pair: Pair): Connections {
  const blank = (link: Link): Link => ({
    ...link,
    queue: link.queue?.slice(0, 1).map(() => blankFrom(link.from)) ?? null,
    last: link.last && blankFrom(link.from),
    wire: [],
  });
  return connections
    .filter(({ id }) => pair.includes(id))
    .map(({ id, links }) => ({
      id,
      links: links.filter(({ to }) => pair.includes(to)).map(blank),
      recvqueue: [],
      cannotBind: false,
    }));
}

function stepsOf(node: Node, link: Link, setup: Setup, { restarts }: PairBounds): Node[] {
  const { connections, up, off } = node;
  const { from, to } = link;
  const { rules, quorum } = contextOfId(setup, from);
  // Every voter is told of each election. An observer is only ever answered, on a connection that it began.
  const isVoter = quorum.voters.includes(to);
  const sent = toSend(connections, { to, message: blankFrom(from) }, rules);
  const without = (ids: readonly ServerId[]): ServerId[] => ids.filter((id) => id !== from);
  const including = (ids: readonly ServerId[]): ServerId[] => [...ids, from].sort((a, b) => a - b);
  if (!up.includes(from)) {
    const started = {
      ...node,
      connections: isVoter ? sent : connections,
      up: including(up),
      off: without(off),
    };
    return off.includes(from) ? [started] : [];
  }
  const results = [
    sent,
    connectAll(connections, from),
    ...(link.dialling ? [dial(connections, link, up.includes(to), setup).connections] : []),
    ...(canTransmit(link) ? [transmit(connections, link)] : []),
  ];
  return [
    ...results.map((next) => ({ ...node, connections: next })),
    {
      ...node,
      connections: shutDown(connections, from),
      up: without(up),
      off: restarts ? including(off) : off,
    },
  ];
}

function faultsOf(node: Node, { from, to }: Link, { kinds }: PairBounds): Node[] {
  return strikesAt(node.connections, { id: from, state: 'LOOKING' })
    .filter(({ fault, peer }) => peer === to && kinds.includes(fault))
    .map((struck) => ({
      ...node,
      connections: strike(node.connections, struck),
      strikes: [...node.strikes, struck],
    }));
}
