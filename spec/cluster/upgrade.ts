// A rolling upgrade: the operator restarts one server into the next release, and waits for the ensemble.

import { lagsCommits } from '../handshake/writes.js';
import type { ServerId } from '../server/ensemble.js';
import { isEstablished } from '../server/roles.js';
import { downServer, isRunning, type View } from '../server/server.js';
import type { Move } from './action.js';
import { isSettled } from './calm.js';
import { restartMove } from './rolling.js';
import type { Conditions, Setup } from './setup.js';

/** The restart of this server, if it is its turn. */
export function upgradeMoves(view: View, views: readonly View[], setup: Setup): Move[] {
  if (!dueForUpgrade(views, setup).includes(view.id) || !isAtRest(views, setup)) return [];
  return [restartMove(downServer(view.id, { ...view.disk, upgraded: true }), setup)];
}

/** Who may be restarted next: any server that has not been, or the first such in the upgrade's order. */
export function dueForUpgrade(views: readonly View[], { upgrade, ids, down }: Setup): ServerId[] {
  if (!upgrade) return [];
  const left = (upgrade.order ?? ids).filter(
    (id) => !down.includes(id) && views.some((view) => view.id === id && !view.disk.upgraded),
  );
  return upgrade.order ? left.slice(0, 1) : left;
}

/** What the operator waits for: every server serves, and has logged all that is committed. */
export function isAtRest(views: readonly View[], setup: Setup): boolean {
  const leader = views.find(isEstablished);
  const isInStep = (view: View): boolean =>
    setup.down.includes(view.id) || (leader !== undefined && isRunning(view) && !lagsCommits(leader, view));
  return isSettled(views, setup) && views.every(isInStep);
}

/** Why the model has no upgrade under these conditions, and which of them is at fault. */
export function whyNoUpgrade({
  network,
  until,
}: Pick<Conditions, 'network' | 'until'>): { condition: 'network' | 'until'; why: string } | undefined {
  if (network === 'tcp') return { condition: 'network', why: 'an upgrade is not modelled on tcp' };
  if (until === 'elected') return { condition: 'until', why: 'an upgrade needs the handshake' };
  if (until === 'replicated')
    return { condition: 'until', why: 'the depth replicated has no rolling restarts' };
  return undefined;
}
