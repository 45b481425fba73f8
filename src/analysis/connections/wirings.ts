import { canonicalKey } from '../../../spec/cluster/canonical-key.js';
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
import type { ServerId } from '../../../spec/election/ensemble.js';
import { blankFrom, type Pair, type PairBounds, pairStates } from './pair-states.js';

/** A way for the whole network to stand with nothing left to do. Every message in it is blank. */
export interface Wiring {
  readonly connections: Connections;
  /** The fewest faults that lead to it. */
  readonly strikes: readonly Strike[];
}

/** One part of a wiring: the links of a pair, or a port. */
interface Part {
  readonly strikes: readonly Strike[];
  lay(connections: Connections): Connections;
}

/** Every wiring that the faults allow while just these servers are up. Those with fewer faults come first. */
export function wiringsOf(
  survivors: readonly ServerId[],
  cluster: Cluster,
  setup: Setup,
  bounds: PairBounds,
): Wiring[] {
  const { ids } = setup;
  const pairs = ids.flatMap((low, at) => ids.slice(at + 1).map((high): Pair => [low, high]));
  const choices = [
    ...pairs.map((pair) => linkParts(pair, survivors, cluster, setup, bounds)),
    ...survivors.map((id) => portParts(id, cluster, bounds)),
  ];
  return choices
    .reduce<Wiring[]>(
      (wirings, parts) =>
        wirings.flatMap(({ connections, strikes }) =>
          parts
            .filter((part) => strikes.length + part.strikes.length <= bounds.budget)
            .map((part) => ({ connections: part.lay(connections), strikes: [...strikes, ...part.strikes] })),
        ),
      [{ connections: noConnections(ids), strikes: [] }],
    )
    .sort((a, b) => a.strikes.length - b.strikes.length);
}

function linkParts(
  pair: Pair,
  survivors: readonly ServerId[],
  cluster: Cluster,
  setup: Setup,
  bounds: PairBounds,
): Part[] {
  const up = pair.filter((id) => survivors.includes(id));
  const parts = new Map<string, Part>();
  for (const state of pairStates(pair, cluster, setup, bounds)) {
    if (String(state.up) !== String(up)) continue;
    const links = essenceOf(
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
function essenceOf(links: readonly Link[], { quorum }: Setup): Link[] {
  // Nobody dials while both have a socket, and only a new connection repeats a message.
  if (links.every(({ socket }) => socket !== 'none'))
    return links.map((link) => ({ ...link, blocked: false, last: null }));
  if (links.length === 2) return [...links];
  // All that matters of a link to a stopped server is whether its queue is empty when a poll times out.
  // For a voter it is not: each election begins by filling it.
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
