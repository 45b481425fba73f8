// What `recovers` does where too few servers run for a quorum: it starts the crashed ones again.

import type { Action } from '../cluster/action.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Setup } from '../cluster/setup.js';
import type { ServerId } from '../server/ensemble.js';
import { includesQuorum } from '../server/quorum.js';
import { isRunning, type View } from '../server/server.js';

/** Those that are down and may start. */
function crashedOf(views: readonly View[], { down }: Setup): View[] {
  return views.filter((view) => !isRunning(view) && !down.includes(view.id));
}

function hasQuorumRunning({ servers }: Cluster, { quorum }: Setup): boolean {
  const running = servers.flatMap(({ view }) => (isRunning(view) ? view.id : []));
  return includesQuorum(quorum, running);
}

/** The steps that come before the calm schedule. There are none if a quorum is running. */
export function restartsOf(cluster: Cluster, setup: Setup): Action[] {
  if (hasQuorumRunning(cluster, setup)) return [];
  const views = cluster.servers.map(({ view }) => view);
  return crashedOf(views, setup).map(({ id }) => ({ action: 'start', server: id }));
}

/** The crashed servers whose refusal to boot leaves no quorum. Empty if a quorum can do without them. */
export function missedForQuorum(views: readonly View[], setup: Setup): View[] {
  const refusing = crashedOf(views, setup).filter((view) => !setup.contextOf(view).rules.boot(view.disk));
  const canRun = (id: ServerId): boolean =>
    !setup.down.includes(id) && !refusing.some((view) => view.id === id);
  return refusing.length === 0 || includesQuorum(setup.quorum, setup.ids.filter(canRun)) ? [] : refusing;
}
