// The `passive-observers` reduction, as far as it changes the model.
// docs/internals/reductions.md has the argument.
import type { Event } from '../../../spec/cluster/action.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { View } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE, makeVote } from '../../../spec/server/vote.js';
import type { Reduction } from '../job/job.js';
import type { Tuning } from '../model/spec-model.js';

const NO_VOTE = makeVote(EMPTY_CANDIDATE, -1);

/**
 * A voter answers every message of an observer alike, so the message that began the observer's round draws
 * all the answers that its others could. Those are left unsent, and then nothing reads the vote that it has
 * decided for, apart from the leader's id. While it is LOOKING, its proposal is hidden from the search.
 */
export function withPassiveObservers(tuning: Tuning, { ensemble, ids }: Setup): Tuning {
  const isObserver = ({ id }: View): boolean => ensemble.observers.includes(id);
  return {
    ...tuning,
    passive: ensemble.observers.map((id) => ids.indexOf(id)),
    isUnheard: ({ server, event }) => isObserver(server.view) && !beginsRound(event),
    viewOf: (view) =>
      view.state === 'LOOKING' && isObserver(view) ? { ...view, proposal: EMPTY_CANDIDATE } : view,
    forget(whole) {
      const server = tuning.forget?.(whole) ?? whole;
      const { view, ballots } = server;
      if (view.state !== 'OBSERVING' || view.currentVote === NO_VOTE) return server;
      const proposal = { ...EMPTY_CANDIDATE, leader: view.proposal.leader };
      return { view: { ...view, proposal, currentVote: NO_VOTE }, ballots };
    },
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
