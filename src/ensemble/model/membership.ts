// A change of membership as the engine sees it.

import { afterRestartOf, mayRestart } from '../../../spec/cluster/rolling.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { hasChanged } from '../../../spec/membership/change.js';
import type { Server, View } from '../../../spec/server/server.js';
import type { Barrier } from '../../engine/model.js';
import { progressOf } from './progress.js';

/** A restart counts for more progress than any election and handshake can, and for less than a fault. */
const PROGRESS_OF_A_RESTART = 2 ** 35;

/**
 * While the operator waits, the links run empty. Messages to a LOOKING server stay, since its tallies are
 * kept too.
 */
export function rollingBarrier(setup: Setup): Barrier<Server> {
  const viewsOf = (servers: readonly Server[]): View[] => servers.map(({ view }) => view);
  return {
    isOpen: (servers, actor) => mayRestart(setup.ids[actor], viewsOf(servers), setup),
    after: (server, servers, actor) => afterRestartOf(setup.ids[actor], server, viewsOf(servers), setup),
    keepsMail: ({ view }) => view.state === 'LOOKING',
  };
}

/** `progressOf`, for a run with a change. */
export function changeProgress(view: View, { change, ids }: Setup): number {
  const restarted = change && hasChanged(view, change.to) ? PROGRESS_OF_A_RESTART : 0;
  return restarted + progressOf(view, ids);
}
