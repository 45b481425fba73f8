// The spec lets a server give up between any two steps. A real one first finishes what it has in hand.
import type { Action, ActionName } from '../../../../spec/cluster/action.js';
import { movesBesidesDeliveries, serverOf } from '../../../../spec/cluster/cluster.js';
import type { Walk } from '../../../../spec/cluster/walk.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { isAttached } from '../../../../spec/server/roles.js';
import type { Server } from '../../../../spec/server/server.js';
import type { RealEnsemble } from '../servers/real-ensemble.js';

const ENDS_SESSION: readonly ActionName[] = ['give-up', 'crash', 'wipe', 'restart'];

/** Whether a learner's session is going to end in a give-up, as far as these later actions tell. */
export function givesUpNext(id: ServerId, later: readonly Action[]): boolean {
  return (
    later.find(({ action, server }) => server === id && ENDS_SESSION.includes(action))?.action === 'give-up'
  );
}

/** A step that real servers must take before they can take this one. */
export function owedStep(
  next: Action,
  walk: Walk,
  real: RealEnsemble,
  givesUpLater: (id: ServerId) => boolean,
): Action | undefined {
  const server = serverOf(walk.cluster, next.server);
  if (!server) return undefined;
  // A leader's logging thread acknowledges one write before it logs the next.
  if (next.action === 'log' && server.view.state === 'LEADING') return firstMove(walk, server, ['ack-write']);
  if (!ENDS_SESSION.includes(next.action)) return undefined;
  // The spec's steps of a learner need its leader, so they are taken while that is still there.
  const learners = walk.cluster.servers.filter(
    ({ view }) => isAttached(view, server.view) && givesUpLater(view.id),
  );
  const leaving = next.action === 'give-up' ? [server, ...learners] : learners;
  return leaving.map((one) => firstMove(walk, one, inHand(one, walk, real))).find(Boolean);
}

function inHand(server: Server, walk: Walk, real: RealEnsemble): ActionName[] {
  const { id, state, disk, memory } = server.view;
  if (state === 'LEADING') {
    // Its report always happens, but changes nothing that lasts unless it fixes the epoch.
    const moves = movesBesidesDeliveries(walk.cluster, server, walk.setup);
    const report = moves.find(({ action }) => action.action === 'report-epoch')?.take().event;
    const fixes = report?.kind === 'epoch-reported' && report.result === 'fixed';
    return [
      ...(fixes ? (['report-epoch'] as const) : []),
      'store-epoch',
      ...(memory ? [] : (['log'] as const)),
    ];
  }
  // At the depth `replicated` the spec itself knows what a learner has in hand, and what becomes of a queue.
  if (memory) return [];
  const read = real.links.get(id)?.passed.leader ?? [];
  const hasRead = (wanted: string): boolean => read.some(({ type }) => type === wanted);
  const hasQueue = read.some(
    ({ type, zxid }) => (type === 'PROPOSAL' || type === 'INFORM') && zxid > disk.zxid,
  );
  if (hasRead('UPTODATE')) return hasQueue ? ['store-history', 'log'] : [];
  return hasRead('NEWLEADER') ? ['store-epoch'] : [];
}

export function firstMove(
  { cluster, setup }: Walk,
  server: Server,
  names: readonly ActionName[],
): Action | undefined {
  return movesBesidesDeliveries(cluster, server, setup).find(({ action }) => names.includes(action.action))
    ?.action;
}
