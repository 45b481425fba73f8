// The end of a session: `Learner.shutdown`, `Leader.shutdown` and `ZooKeeperServer.shutdown`.

import { isEstablished, isLeader, isLearner } from '../server/roles.js';
import type { View } from '../server/server.js';
import { counterOf, zxidToHex } from '../server/zxid.js';
import {
  fastForwarded,
  filesOf,
  hasEntry,
  logged,
  memoryOf,
  rebuilt,
  restored,
  withMemory,
} from './database.js';
import type { Leaving, ReplicationRules, ShutdownStep } from './rules.js';
import type { Hazard, ReplicationStep } from './step.js';

const STEPS: Record<ShutdownStep, (view: View) => View> = {
  drain: (view) => logged(withMemory(view, { queue: [] }), memoryOf(view).queue),
  'fast-forward': fastForwarded,
  rebuild: rebuilt,
};

/** The server as its next election finds it. At the other depths it is unchanged. */
export function shutDown(before: View, rules: ReplicationRules): View {
  if (!before.memory) return before;
  const leaving = leavingOf(before);
  const view = rules.shutdownSteps(leaving).reduce((next, step) => STEPS[step](next), before);
  const { queue, lateQueue } = memoryOf(view);
  return withMemory(view, {
    queue: [],
    lateQueue: [...lateQueue, ...queue],
    ...(leaving.interrupted === 'snap' && { isMidSnap: true }),
  });
}

function leavingOf(view: View): Leaving {
  if (isLeader(view)) return { leads: true, serves: isEstablished(view), interrupted: null };
  const stage = (isLearner(view) && view.session.intake?.stage) || 'header';
  if (stage === 'header')
    return { leads: false, serves: false, interrupted: view.memory?.isMidSnap ? 'snap' : null };
  const interrupted = stage === 'new-leader' || stage === 'serving' ? null : stage;
  return { leads: false, serves: stage === 'serving', interrupted };
}

/** A logging thread that has outlived its session appends one more write, and tells nobody. */
export function logLate(before: View): ReplicationStep {
  const [write, ...lateQueue] = memoryOf(before).lateQueue;
  const view = logged(withMemory(before, { lateQueue }), [write]);
  return { view, event: { kind: 'logged', zxid: zxidToHex(write.zxid) }, hazards: ['logged-after-session'] };
}

/** For a server that has gone from `before` to `after` by a crash or a give-up. */
export function hazardsOfLeaving(before: View, after: View): Hazard[] {
  const onDisk = restored(filesOf(after.disk)).writes;
  const intake = isLearner(before) ? before.session.intake : undefined;
  const hasEntered =
    intake && ['new-leader', 'serving'].includes(intake.stage) && !intake.tasks.includes('store-epoch');
  if (hasEntered && intake.unstored && !hasEntry(onDisk, intake.unstored))
    return [intake.tasks.includes('ack') ? 'epoch-before-history' : 'ack-before-history'];
  if (!after.memory) return [];
  const { writes } = after.memory;
  if (onDisk.some((write) => !hasEntry(writes, write))) return ['memory-behind-log'];
  const claimsMore = counterOf(after.lastZxid) > 0 && after.lastZxid > after.disk.zxid;
  return claimsMore || writes.some((write) => !hasEntry(onDisk, write)) ? ['memory-ahead-of-log'] : [];
}
