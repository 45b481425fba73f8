import type { CalmRun } from '../calm/settle.js';
import { serves } from '../cluster/calm.js';
import type { Transition } from '../cluster/cluster.js';
import type { Disk } from '../server/disk.js';
import { isEstablished } from '../server/roles.js';
import { isRunning } from '../server/server.js';
import { epochOf } from '../server/zxid.js';

/**
 * Whether a calm run ends in the cycle listed as ZOOKEEPER-4040, and in nothing worse: one leader stays
 * established, and every server that is not behind it keeps refusing its epoch for having accepted a higher.
 */
export function isKnown4040({ end, transitions, loop }: CalmRun): boolean {
  if (end !== 'cycle') return false;
  const cycle = transitions.slice(loop);
  const shutOut = new Set(cycle.filter(refusesLowerEpoch).map(({ action }) => action.server));
  return (
    shutOut.size > 0 &&
    cycle.every(({ after }) => {
      const rest = after.servers.map(({ view }) => view).filter((v) => isRunning(v) && !shutOut.has(v.id));
      const leader = rest.find(isEstablished);
      return leader !== undefined && rest.every((view) => view === leader || serves(view, leader));
    })
  );
}

/**
 * Whether this is the disk of ZOOKEEPER-2354, from which no server boots: it accepted a leader's epoch and
 * stored that leader's history, and crashed before it wrote `currentEpoch`.
 */
export function isKnown2354({ zxid, currentEpoch, acceptedEpoch }: Disk): boolean {
  return currentEpoch < epochOf(zxid) && epochOf(zxid) <= acceptedEpoch;
}

function refusesLowerEpoch({ step: { event, server, peer } }: Transition): boolean {
  return (
    event.kind === 'epoch-answered' &&
    event.result === 'refused' &&
    server.view.disk.acceptedEpoch > event.epoch &&
    // A leader of 3.3 stores no epoch, and is refused for another reason.
    peer?.view.disk.currentEpoch === event.epoch
  );
}
