import type { Transition } from '../../spec/cluster/cluster.js';

/** A step's own event as a sentence. */
export function explainTransition({ action, step }: Transition): string {
  return `${action.server}: ${step.event.kind}`;
}
