import { leftWithoutGrant, mayServeAlone, missedForQuorum } from '../calm/restarts.js';
import type { CalmRun } from '../calm/settle.js';
import { isSettled, lacksQuorum, serves } from '../cluster/calm.js';
import type { Transition } from '../cluster/cluster.js';
import type { Setup } from '../cluster/setup.js';
import { isGranted, needsOracle } from '../oracle/verifier.js';
import type { Disk } from '../server/disk.js';
import { isEstablished } from '../server/roles.js';
import { isRunning, type View } from '../server/server.js';
import { epochOf } from '../server/zxid.js';

/** The failures of `recovers` that can be recognised. They lose no data, so no hazard comes before them. */
export const SYMPTOMS = {
  'epoch-refused-for-ever': 'A server that has accepted a higher epoch refuses the sitting leader for ever',
  'no-grant': 'One of two voters is lost for good, and the oracle does not grant the other',
  'oracle-not-asked': 'A granted server never asks its oracle, because it last led with a follower',
  'zxid-ahead-of-epoch':
    'A server that a quorum needs refuses to boot, after a crash between the disk writes of a sync',
} as const satisfies Record<string, string>;

export type Symptom = keyof typeof SYMPTOMS;

/** How a calm run fails. Empty if that is not in one of the known ways alone. */
export function symptomsOf(calm: CalmRun, setup: Setup): Symptom[] {
  const views = calm.cluster.servers.map(({ view }) => view);
  if (missedForQuorum(views, setup).length > 0 || leftWithoutGrant(views, setup))
    return bootSymptoms(views, setup);
  if (survivorIgnoringGrant(views, setup)) return ['oracle-not-asked'];
  return isKnown4040(calm) ? ['epoch-refused-for-ever'] : [];
}

/** The one voter that runs, if it looks for a leader in vain with a grant that it does not ask for. */
export function survivorIgnoringGrant(views: readonly View[], setup: Setup): View | undefined {
  const [view, other] = views.filter((one) => isRunning(one) && setup.quorum.voters.includes(one.id));
  const ignoresGrant = view?.state === 'LOOKING' && isGranted(view) && !needsOracle(view);
  return ignoresGrant && !other && mayServeAlone(view, setup) ? view : undefined;
}

/** The same as `symptomsOf`, for servers of which too few can ever run. */
export function bootSymptoms(views: readonly View[], setup: Setup): Symptom[] {
  const missed = missedForQuorum(views, setup);
  if (missed.length === 0) return leftWithoutGrant(views, setup) ? ['no-grant'] : [];
  return missed.every(({ disk }) => isKnown2354(disk)) ? ['zxid-ahead-of-epoch'] : [];
}

/** Whether these running servers have settled, or have failed in one of these ways. */
export function isSettledBut(symptoms: readonly string[], views: readonly View[], setup: Setup): boolean {
  if (symptoms.includes('oracle-not-asked') && survivorIgnoringGrant(views, setup)) return true;
  return (symptoms.includes('epoch-refused-for-ever') ? isSettledBut4040 : isSettled)(views, setup);
}

/**
 * Whether these running servers have entered the cycle of ZOOKEEPER-4040: a quorum sustains one leader, and each
 * that does not serve it has just refused its epoch for having accepted a higher.
 */
function isSettledBut4040(views: readonly View[], setup: Setup): boolean {
  const leader = views.find(isEstablished);
  if (!leader || lacksQuorum(leader, views, setup)) return false;
  const { epoch } = leader.session;
  const isShutOut = ({ session, proposal, disk }: View): boolean =>
    session?.phase === 'refused' && proposal.leader === leader.id && disk.acceptedEpoch > epoch;
  return (
    leader.disk.currentEpoch === epoch &&
    views.every((view) => view === leader || serves(view, leader) || isShutOut(view))
  );
}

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
