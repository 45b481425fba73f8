// The end of a session: `Learner.shutdown`, `Leader.shutdown` and `ZooKeeperServer.shutdown`.

import { isEstablished, isLeader, isLearner } from '../server/roles.js';
import type { View } from '../server/server.js';
import { zxidToHex } from '../server/zxid.js';
import { fastForwarded, logged, memoryOf, rebuilt, withMemory } from './database.js';
import type { Leaving, ReplicationRules, ShutdownStep } from './rules.js';
import type { ReplicationStep } from './step.js';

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

export function leavingOf(view: View): Leaving {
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
