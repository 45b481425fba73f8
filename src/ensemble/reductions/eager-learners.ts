import type { Start } from '../../../spec/cluster/start.js';
import type { Reduction } from '../job/job.js';
import type { Tuning } from '../model/spec-model.js';
import { haveAllAsked } from './handshake-order.js';

/**
 * The steps of a learner's own thread that only it can tell of. While it has one, the search tries its steps
 * alone, its faults among them. docs/internals/reductions.md has the argument.
 */
export function eagerSteps(start: Start, reductions: ReadonlySet<Reduction>): Tuning['isEager'] {
  const allHaveAsked = haveAllAsked(start, reductions);
  return ({ action }, { event, hazards }) => {
    // Taken early, a hazard would be in the cause of violations that happen without it.
    if (hazards) return false;
    if (event.kind === 'epoch-acked') return event.result === 'late';
    if (event.kind === 'up-to-date') return allHaveAsked;
    return ['answer-epoch', 'read-packet', 'store-history', 'store-epoch', 'ack-new-leader'].includes(action);
  };
}
