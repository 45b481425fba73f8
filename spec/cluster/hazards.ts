// The steps that are known to endanger data. No rule and no property reads them: they only sort violations.

import { hazardsOfLeaving } from '../replication/hazards.js';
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
  'committed-before-logged':
    "A leader that is alone commits a write on its oracle's grant before it has logged it",
  'disk-wiped': 'A server loses its disk',
  'epoch-before-history':
    "A follower crashes or gives up with the new currentEpoch on disk, and without the leader's history",
  'memory-behind-log': 'A server looks for a leader with logged writes that its memory lacks',
  'trunc-target-absent': 'A TRUNC leaves an entry above its target',
  // Only the depth `replicated` has the rest.
  'bare-commit': 'A learner in its sync reads a COMMIT while it has no proposal pending',
  'commit-skips': 'A serving learner reads a COMMIT that skips its oldest proposal',
  'gap-in-sync': 'A sync brings a write that does not follow the one before it',
  'hole-in-committed-log':
    "A leader's sync skips a write that is missing from the middle of its committedLog",
  'hole-in-log': "A leader's sync skips a write that is in its snapshot, and not in its log",
  'logged-after-session': 'A logging thread that has outlived its session appends a write',
  'memory-ahead-of-log': 'A server looks for a leader with applied writes that still wait to be logged',
  'new-leader-ack-misread': "A leader takes a write's ACK for that of NEWLEADER",
  'not-fast-forwarded': 'A server stops serving, and its memory is not brought up to its log',
  'observer-epoch-before-history':
    "An observer that is to be a voter leaves its leader with the new currentEpoch on disk, and without the leader's history",
  'partial-diff-kept': "A learner gives up during a DIFF, and keeps that DIFF's zxid without its writes",
  'partial-snap-kept': 'A learner gives up during a SNAP, and keeps writes in memory that its disk lacks',
  'partial-trunc-kept': 'A learner gives up after a TRUNC, and keeps writes in memory that its disk lacks',
  'snapshot-above-trunc': "A TRUNC's target is below a snapshot that the learner has",
  'trunc-past-log': "A TRUNC's target is above every entry of the learner's log",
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
    ...(view.disk.files
      ? hazardsOfLeaving(before, view)
      : [unstoredHistory(before), view.applied !== undefined && ('memory-behind-log' as const)]),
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
