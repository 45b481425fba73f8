import type { Cluster } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { Strike } from '../../../spec/connections/faults.js';
import {
  type Connections,
  type Link,
  noConnections,
  withHost,
  withLink,
} from '../../../spec/connections/state.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { blankFrom, type Pair, type PairBounds, type PairState, pairStates } from './pair-states.js';

/** The state of all connections, with no dial under way and nothing to transmit. Every message is blank. */
export interface NetworkState {
  readonly connections: Connections;
  /** The fewest faults that lead to it. */
  readonly strikes: readonly Strike[];
}

/** One independent part of a network state: the two links of a pair of servers, or a server's quorum port. */
interface Part {
  readonly strikes: readonly Strike[];
  lay(connections: Connections): Connections;
}

/** Lists every network state within the fault budget, by combining the states of each pair and each port. */
export class NetworkStates {
  private readonly pairs: readonly { readonly pair: Pair; readonly states: readonly PairState[] }[];

  constructor(
    private readonly cluster: Cluster,
    private readonly setup: Setup,
    private readonly bounds: PairBounds,
  ) {
    const { ids } = setup;
    this.pairs = ids
      .flatMap((low, at) => ids.slice(at + 1).map((high): Pair => [low, high]))
      .map((pair) => ({ pair, states: pairStates(pair, cluster, setup, bounds) }));
  }

  /** The most faults that any network state needs. */
  get mostFaults(): number {
    const ofPairs = this.pairs.map(({ states }) =>
      Math.max(0, ...states.map(({ strikes }) => strikes.length)),
    );
    return Math.min(
      this.bounds.budget,
      ofPairs.reduce((sum, most) => sum + most, this.setup.ids.length),
    );
  }

  /** The network states that need exactly this many faults, and in which exactly these servers are up. */
  of(survivors: readonly ServerId[], faults: number): NetworkState[] {
    const { cluster, setup, bounds } = this;
    if (faults > bounds.budget) return [];
    const choices = [
      ...this.pairs.map(({ pair, states }) => linkParts(pair, states, survivors, setup)),
      ...survivors.map((id) => portParts(id, cluster, bounds)),
    ];
    return choices
      .reduce<NetworkState[]>(
        (networks, parts) =>
          networks.flatMap(({ connections, strikes }) =>
            parts
              .filter((part) => strikes.length + part.strikes.length <= faults)
              .map((part) => ({
                connections: part.lay(connections),
                strikes: [...strikes, ...part.strikes],
              })),
          ),
        [{ connections: noConnections(setup.ids), strikes: [] }],
      )
      .filter(({ strikes }) => strikes.length === faults);
  }
}

function linkParts(
  pair: Pair,
  states: readonly PairState[],
  survivors: readonly ServerId[],
  setup: Setup,
): Part[] {
  const up = pair.filter((id) => survivors.includes(id));
  const parts = new Map<string, Part>();
  for (const state of states) {
    if (String(state.up) !== String(up)) continue;
    const links = readablePart(
      state.links.filter(({ from }) => up.includes(from)),
      setup,
    );
    const key = canonicalKey(links);
    const lay: Part['lay'] = (all) =>
      links.reduce((laid, link) => withLink(laid, link.from, link.to, link), all);
    if (!parts.has(key)) parts.set(key, { strikes: state.strikes, lay });
  }
  return [...parts.values()];
}

/** The survivors' links of one pair, without what no calm run can read. */
function readablePart(links: readonly Link[], { quorum }: Setup): Link[] {
  // Nobody dials while both have a socket, and only a new connection repeats a message.
  if (links.every(({ socket }) => socket !== 'none'))
    return links.map((link) => ({ ...link, blocked: false, last: null }));
  if (links.length === 2) return [...links];
  // All that matters of a link to a stopped server is whether its queue is empty when a poll times out. The
  // queue to a voter is never empty, since each election begins by filling it.
  const [link] = links;
  const isEmpty = link.queue?.length === 0 && !quorum.voters.includes(link.to);
  return [{ ...link, blocked: false, last: null, queue: isEmpty ? [] : [blankFrom(link.from)] }];
}

function portParts(server: ServerId, { connections = [] }: Cluster, { kinds }: PairBounds): Part[] {
  const lay: Part['lay'] = (all) => withHost(all, server, { cannotBind: true });
  if (connections.some(({ id, cannotBind }) => id === server && cannotBind)) return [{ strikes: [], lay }];
  const sound: Part = { strikes: [], lay: (all) => all };
  return kinds.includes('no-bind') ? [sound, { strikes: [{ fault: 'no-bind', server }], lay }] : [sound];
}
