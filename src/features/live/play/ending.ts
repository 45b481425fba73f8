// After the last step the servers are let go, and asked what a user would ask them.

import { mayServeAlone } from '../../../../spec/calm/restarts.js';
import type { Setup } from '../../../../spec/cluster/setup.js';
import { grantsInTheWay } from '../../../../spec/oracle/policy.js';
import { isGranted } from '../../../../spec/oracle/verifier.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { includesQuorum } from '../../../../spec/server/quorum.js';
import { isAttached, isEstablished } from '../../../../spec/server/roles.js';
import type { View } from '../../../../spec/server/server.js';
import { type Zxid, zxidToHex } from '../../../../spec/server/zxid.js';
import type { RealEnsemble } from '../servers/real-ensemble.js';
import { giveUp } from './give-up.js';
import type { Player } from './player.js';

export const JOIN_SECONDS = 20;
const TICK_MS = 1000;

export interface Ending {
  /** `not-joined` had not begun to serve after 20 s. `no-quorum` runs with too few others to be waited for. */
  readonly servers: readonly {
    readonly id: ServerId;
    readonly is: 'leading' | 'serving' | 'not-joined' | 'no-quorum' | 'refuses-to-boot' | 'exited' | 'down';
  }[];
  /** Servers that had crashed, and were started again because no other had one of the writes. */
  readonly restarted: readonly ServerId[];
  /** The servers whose clients were asked what they see. */
  readonly asked: readonly ServerId[];
  /** Each write that a client was told had succeeded, and the last one that was committed before the run. */
  readonly writes: readonly {
    readonly zxid: string;
    readonly beforeRun: boolean;
    /** Those of `asked` that have it. */
    readonly heldBy: readonly ServerId[];
  }[];
  /** Other writes, which some of `asked` have and some lack. */
  readonly strays: readonly { readonly zxid: string; readonly heldBy: readonly ServerId[] }[];
}

export async function letGo({ real, controls, walk, past }: Player): Promise<Ending> {
  const { setup, cluster } = walk;
  const views = cluster.servers.map(({ view }) => view);
  // A wait that a leader is in already was set by the long tick, so one that would end in a timeout is ended now.
  for (const view of views)
    if (view.state === 'LEADING' && !keepsLeading(view, views, setup)) await giveUp(controls, view.id);

  const committed = past.findLast((zxid) => zxid <= setup.committed);
  const observe = async (restarted: readonly ServerId[]): Promise<Ending> => {
    await real.letGo(TICK_MS);
    const servers = await afterJoining(real, isQuorum([...real.running.keys()], views, setup), restarted);
    const promised = [...(committed === undefined ? [] : [committed]), ...real.acknowledged];
    const serving = servers.filter(({ is }) => is === 'leading' || is === 'serving').map(({ id }) => id);
    const earlier = await writesSeenBy(serving, real);
    // A write that commits between two reads is a difference that a second round does not show.
    const seen = await writesSeenBy([...earlier.keys()], real);
    const asked = [...seen.keys()];
    const fateOf = (zxid: Zxid) => ({
      zxid: zxidToHex(zxid),
      heldBy: asked.filter((id) => seen.get(id)?.includes(zxid)),
    });
    const writes = promised.map((zxid) => ({ ...fateOf(zxid), beforeRun: zxid === committed }));
    const others = new Set([...earlier.values()].flat().filter((zxid) => !promised.includes(zxid)));
    const strays = [...others]
      .sort((a, b) => Number(a - b))
      .map(fateOf)
      .filter(({ heldBy }) => heldBy.length < asked.length);
    return { servers, restarted, asked, writes, strays };
  };

  const ending = await observe([]);
  const crashed = setup.ids.filter((id) => !real.running.has(id) && !setup.down.includes(id));
  if (crashed.length === 0 || ending.writes.every(({ heldBy }) => heldBy.length > 0)) return ending;
  // A write is not called lost while a server that could be started might still have it.
  for (const id of crashed) {
    for (const other of grantsInTheWay(id, views, setup)) await real.setGrant(other, false);
    await real.start(id);
  }
  return observe(crashed);
}

function keepsLeading(leader: View, views: readonly View[], setup: Setup): boolean {
  const behind = views.filter((view) => view === leader || isAttached(view, leader)).map(({ id }) => id);
  return isEstablished(leader) && isQuorum(behind, views, setup);
}

/** The oracle's files stay as the run has left them, so a granted server is expected to serve alone. */
function isQuorum(ids: readonly ServerId[], views: readonly View[], setup: Setup): boolean {
  const isGrantee = (view: View): boolean => isGranted(view) && mayServeAlone(view, setup);
  return includesQuorum(setup.quorum, ids) || views.some((view) => ids.includes(view.id) && isGrantee(view));
}

async function afterJoining(
  real: RealEnsemble,
  hasQuorum: boolean,
  restarted: readonly ServerId[],
): Promise<Ending['servers']> {
  const end = performance.now() + JOIN_SECONDS * 1000;
  const roleOf = async (id: ServerId): Promise<Ending['servers'][number]> => {
    const state = await real.running.get(id)?.state();
    if (!state && (real.running.has(id) || real.exited.has(id))) return { id, is: 'exited' };
    if (!state) return { id, is: restarted.includes(id) ? 'refuses-to-boot' : 'down' };
    if (!hasQuorum) return { id, is: 'no-quorum' };
    // A learner of a leader that has gone goes on serving until it has read the end of its connection.
    const link = real.links.get(id);
    const isConnected = state.state === 'LEADING' || (link?.port !== undefined && !link.isClosedByLeader);
    if (!state.serving || !isConnected) return { id, is: 'not-joined' };
    return { id, is: state.state === 'LEADING' ? 'leading' : 'serving' };
  };
  const servers = await real.supervisor.waitFor(Number.POSITIVE_INFINITY, async () => {
    const roles = await Promise.all(real.ids.map(roleOf));
    return (performance.now() > end || roles.every(({ is }) => is !== 'not-joined')) && roles;
  });
  return servers ?? [];
}

/** A server that fails to answer is left out. */
async function writesSeenBy(ids: readonly ServerId[], real: RealEnsemble): Promise<Map<ServerId, Zxid[]>> {
  const seen = new Map<ServerId, Zxid[]>();
  for (const id of ids) {
    const [outcome, ...names] = (await real.supervisor.ask('read', real.portsOf(id).client)).split(' ');
    if (outcome === 'has')
      seen.set(
        id,
        names.map((name) => BigInt(name)),
      );
  }
  return seen;
}
