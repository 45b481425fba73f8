// The steps that are known to endanger data. No rule and no property reads them: they only sort violations.

import { sameValue } from '../server/canonical-key.js';
import { hasWrite, lastZxidOf } from '../server/disk.js';
import { isLeader, isLearner } from '../server/roles.js';
import type { View } from '../server/server.js';
import type { Step } from './action.js';

/** Each describes a mechanism, whichever rules let it happen. `spec/bugs` says in which releases it is known. */
export const HAZARDS = {
  'ack-before-history':
    "A follower crashes or gives up after acknowledging NEWLEADER, without the leader's history on disk",
  'acked-write-truncated':
    'A TRUNC or SNAP takes from a learner a write that it has acknowledged to the same leader',
  'disk-wiped': 'A server loses its disk',
  'epoch-before-history':
    "A follower crashes or gives up with the new currentEpoch on disk, and without the leader's history",
  'memory-behind-log': 'A server looks for a leader with logged writes that its memory lacks',
  'trunc-target-absent': 'A TRUNC leaves an entry above its target',
} as const satisfies Record<string, string>;

export type Hazard = keyof typeof HAZARDS;

/** A step with no hazard stays as it is, and has no such field. */
export function withHazards(step: Step, hazards: readonly (Hazard | false)[]): Step {
  const present = hazards.filter((hazard) => hazard !== false);
  return present.length > 0 ? { ...step, hazards: [...(step.hazards ?? []), ...present] } : step;
}

/** Marks a step that ends the session which a server had `before` it. */
export function withHazardsOfLeaving(before: View, step: Step): Step {
  const { view } = step.server;
  return withHazards(step, [
    unstoredHistory(before),
    view.applied !== undefined && 'memory-behind-log',
    step.event.kind === 'wiped' && !sameValue(view.disk, before.disk) && 'disk-wiped',
  ]);
}

/** An observer always logs a DIFF late, and no quorum rests on its disk. */
function unstoredHistory(view: View): Hazard | false {
  if (view.state !== 'FOLLOWING' || !isLearner(view) || !view.session.received) return false;
  const { plan } = view.session;
  if (!plan['ack-new-leader']) return 'ack-before-history';
  return !plan['store-epoch'] && 'epoch-before-history';
}

/** Marks the step in which a learner, as it was `before`, is sent its sync. */
export function withHazardsOfSync(before: View, step: Step): Step {
  const { event, server, peer } = step;
  if (event.kind !== 'synced' || !isLearner(server.view) || !peer || !isLeader(peer.view)) return step;
  const { log } = server.view.session.received ?? server.view.disk;
  const takesAckedWrite = peer.view.session.outstanding.some(
    ({ write, acks }) =>
      acks.includes(before.id) && hasWrite(before.disk.log, write) && !hasWrite(log, write),
  );
  return withHazards(step, [
    takesAckedWrite && 'acked-write-truncated',
    event.mode === 'trunc' && lastZxidOf(log) > BigInt(event.zxid) && 'trunc-target-absent',
  ]);
}
