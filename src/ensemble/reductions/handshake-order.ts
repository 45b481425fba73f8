import type { Step } from '../../../spec/cluster/action.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { isMonotone } from '../../../spec/server/quorum.js';
import { isEstablished } from '../../../spec/server/roles.js';
import type { Independence } from '../../engine/model.js';
import type { Reduction } from '../job/job.js';
import { triesEveryObserverDisk } from './passive-observers.js';

/**
 * The steps of a learner that change nothing which its leader counts. With no fault left, taking one
 * first loses nothing. docs/internals/reductions.md has the argument.
 */
export function independentSteps(
  start: Start,
  { contextOf, quorum }: Setup,
  reductions: ReadonlySet<Reduction>,
): (step: Step) => Independence {
  const { conditions } = start;
  // In an upgrade a restart has emptied the network. Each server asks anew as it begins its election.
  const allHaveAsked = conditions.upgrade
    ? reductions.has('replies') && 'once-none-is-awaited'
    : haveAllAsked(start, reductions);
  // A calm run may stop the leader at any point, and then reads the learner's disk and vote.
  const disksAreRead = reductions.has('calm-skip');
  const zxidsAreRead = disksAreRead || conditions.change !== undefined || conditions.upgrade !== undefined;
  // An ack of NEWLEADER that does not establish the leader does no harm early: the others can wait.
  const acksFirst = conditions.upgrade !== undefined && !disksAreRead && isMonotone(quorum);
  return ({ event, peer, server: { view }, hazards }) => {
    // Taken first, a hazard would be in the cause of violations that happen without it.
    if (hazards) return false;
    if (!peer) return event.kind === 'epoch-stored' && acksFirst;
    const isPassive = reductions.has('passive-observers') && !quorum.voters.includes(view.id);
    const mayWrite = !disksAreRead || (isPassive && triesEveryObserverDisk(reductions));
    const isUncounted = (phase: 'epoch-acks' | 'new-leader-acks'): boolean =>
      isPassive && !contextOf(peer.view).rules.countsInHandshake(view.id, quorum, phase);
    switch (event.kind) {
      case 'epoch-reported':
        return event.result === 'late';
      case 'epoch-acked':
        return event.result === 'late' || (event.result !== 'ahead' && isUncounted('epoch-acks'));
      case 'new-leader-acked':
        return event.late || acksFirst || isUncounted('new-leader-acks');
      case 'epoch-answered':
        return mayWrite || event.result !== 'accepted';
      case 'synced':
        // Being established moves the leader's zxid, after which the same learner may be sent a snapshot.
        if (zxidsAreRead && !isEstablished(peer.view)) return false;
        return mayWrite || !event.stored;
      case 'history-stored':
      case 'epoch-stored':
        return mayWrite;
      case 'up-to-date':
        return mayWrite && allHaveAsked;
      default:
        return false;
    }
  };
}

/** A refreshed vote changes a server's replies, so everyone must have been sent the old one by then. */
export function haveAllAsked({ prefix, conditions }: Start, reductions: ReadonlySet<Reduction>): boolean {
  const started = new Set(prefix.filter(({ action }) => action === 'start').map(({ server }) => server));
  return (
    reductions.has('replies') &&
    serverIds(conditions.ensemble).every((id) => started.has(id) || conditions.down.includes(id))
  );
}
