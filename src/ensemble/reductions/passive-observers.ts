// The `passive-observers` reduction, as far as it changes the model.
// docs/internals/reductions.md has the argument.
import type { Event } from '../../../spec/cluster/action.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { View } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE } from '../../../spec/server/vote.js';
import type { Reduction } from '../job/job.js';
import type { Tuning } from '../model/spec-model.js';

/**
 * Hides the proposal of a LOOKING observer, and drops what it sends within a round. A voter answers every
 * message of an observer alike, so the one that began the round draws all the answers that the others could.
 */
export function passiveObservers({ ensemble, ids }: Setup): Pick<Tuning, 'passive' | 'viewOf' | 'isUnheard'> {
  const isLooking = ({ id, state }: View): boolean => state === 'LOOKING' && ensemble.observers.includes(id);
  return {
    passive: ensemble.observers.map((id) => ids.indexOf(id)),
    viewOf: (view) => (isLooking(view) ? { ...view, proposal: EMPTY_CANDIDATE } : view),
    isUnheard: ({ server, event }) => isLooking(server.view) && !beginsRound(event),
  };
}

function beginsRound(event: Event): boolean {
  return event.kind === 'counted'
    ? event.round === 'higher'
    : event.kind === 'started' || event.kind === 'gave-up';
}

/** Whether calm runs give an observer that has lost its leader every disk that it has had in any state. */
export function triesEveryObserverDisk(reductions: ReadonlySet<Reduction>): boolean {
  return (
    reductions.has('passive-observers') && reductions.has('shared-recovery') && reductions.has('dead-data')
  );
}
