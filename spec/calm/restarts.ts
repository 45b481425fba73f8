// What `recovers` does before the calm schedule: the oracle catches up with the faults, and where too few servers run
// for a quorum, the crashed ones are started again.

import type { Action } from '../cluster/action.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Setup } from '../cluster/setup.js';
import { flips, grantDue } from '../oracle/policy.js';
import { grantMakesQuorum, heedsOracle, isGranted } from '../oracle/verifier.js';
import type { ServerId } from '../server/ensemble.js';
import { includesQuorum } from '../server/quorum.js';
import { isRunning, type View } from '../server/server.js';

/** Whether a grant would make this server a quorum. */
export function mayServeAlone(view: View, setup: Setup): boolean {
  const { quorum } = setup;
  return grantMakesQuorum(quorum) && quorum.voters.includes(view.id) && heedsOracle(setup.contextOf(view));
}

/** Whether these servers are a quorum, by their number or by the grant that is due. `views` has every server. */
export function canServe(ids: readonly ServerId[], views: readonly View[], setup: Setup): boolean {
  if (includesQuorum(setup.quorum, ids)) return true;
  const grantee = grantDue(ids, views, setup);
  return views.some((view) => view.id === grantee && ids.includes(view.id) && mayServeAlone(view, setup));
}

/** Whether their configuration promises that these servers serve, whatever their oracle then does. */
export function areMeantToServe(ids: readonly ServerId[], views: readonly View[], setup: Setup): boolean {
  return (
    includesQuorum(setup.quorum, ids) ||
    views.some((view) => ids.includes(view.id) && mayServeAlone(view, setup))
  );
}

/** The steps that come before the calm schedule. There are none if a majority is running and nobody is granted. */
export function restartsOf({ servers }: Cluster, setup: Setup): Action[] {
  const views = servers.map(({ view }) => view);
  const running = views.filter(isRunning).map(({ id }) => id);
  const starting = canServe(running, views, setup) ? [] : crashedOf(views, setup);
  const starts = starting.map(({ id }): Action => ({ action: 'start', server: id }));
  if (!flips(setup.oraclePolicy)) return starts;
  const booting = starting.filter((view) => boots(view, setup)).map(({ id }) => id);
  const grantee = grantDue([...running, ...booting], views, setup);
  const granted = views.filter(isGranted).map(({ id }) => id);
  // A grant may be in the way of a start, so it is taken back first even if it is to be given again.
  const keeps = starts.length === 0 && granted.some((id) => id === grantee);
  return [
    ...granted
      .filter((id) => !keeps || id !== grantee)
      .map((server): Action => ({ action: 'revoke', server })),
    ...starts,
    ...(grantee === undefined || keeps ? [] : [{ action: 'grant', server: grantee } as const]),
  ];
}

/** The crashed servers whose refusal to boot leaves no quorum. Empty if a quorum can do without them. */
export function missedForQuorum(views: readonly View[], setup: Setup): View[] {
  const refusing = crashedOf(views, setup).filter((view) => !boots(view, setup));
  const canRun = (id: ServerId): boolean =>
    !setup.down.includes(id) && !refusing.some((view) => view.id === id);
  return refusing.length === 0 || canServe(setup.ids.filter(canRun), views, setup) ? [] : refusing;
}

/** The one of two voters that is left for good, if it counts on a grant that the policy does not give it. */
export function leftWithoutGrant(views: readonly View[], setup: Setup): View | undefined {
  if (!setup.ensemble.oracle) return undefined;
  const left = setup.ids.filter((id) => !setup.down.includes(id));
  if (canServe(left, views, setup)) return undefined;
  return views.find((view) => left.includes(view.id) && mayServeAlone(view, setup));
}

/** Those that are down and may start. */
function crashedOf(views: readonly View[], { down }: Setup): View[] {
  return views.filter((view) => !isRunning(view) && !down.includes(view.id));
}

function boots(view: View, setup: Setup): boolean {
  return setup.contextOf(view).rules.boot(view.disk) !== null;
}
