// Runs the spec's election loop on the votes that one server logged. A vote is logged when it arrives, not
// when the loop takes it, so this searches the ways in which the loop can have taken them.

import type { Decided } from '../../../../spec/election/events.js';
import { finalize } from '../../../../spec/election/look-for-leader.js';
import { deliver } from '../../../../spec/election/receiver.js';
import type { ElectionContext, ElectionStep } from '../../../../spec/election/step.js';
import { canonicalKey } from '../../../../spec/server/canonical-key.js';
import type { Server, View } from '../../../../spec/server/server.js';
import type { Notification } from '../../../../spec/server/vote.js';
import { GraphSearch } from '../../../engine/graph-search.js';

export interface Arrival {
  readonly vote: Notification;
  /** False if it arrived as the server changed state, and so may never have been queued. */
  readonly queued: boolean;
}

export interface Outcome {
  readonly view: View;
  readonly event: Decided;
  /** Its finalize wait ended with votes still to come. */
  readonly isEarly: boolean;
}

export interface Replay {
  /** A way to the wanted decision. */
  readonly found: Outcome | null;
  /** Otherwise, a decision that the rules do reach, with no vote left unread that they would have read. */
  readonly instead: Outcome | null;
  /** False if the search stopped at its limit. */
  readonly complete: boolean;
}

/** A real election needs some tens. */
const MAX_STATES = 20_000;

interface Position {
  readonly server: Server;
  /** How many arrivals it has taken. */
  readonly taken: number;
  /** Votes that ended a finalize wait. The Java puts each back on the tail of the queue. */
  readonly requeued: readonly Notification[];
}

export function replayVotes(
  start: Server,
  arrivals: readonly Arrival[],
  context: ElectionContext,
  isWanted: (outcome: Outcome) => boolean,
): Replay {
  let instead: Outcome | null = null;
  let hasBacktracked = false;
  const search = new GraphSearch<Position | Outcome>(canonicalKey, 'depth-first');
  search.push({ server: start, taken: 0, requeued: [] });
  for (let next = search.next(); next; next = search.next()) {
    if ('event' in next) {
      if (isWanted(next)) return { found: next, instead: null, complete: true };
      if (!next.isEarly) instead ??= next;
      hasBacktracked = true;
      continue;
    }
    // The first path is nearly always the real one, so no key is worked out until that path has failed.
    if (hasBacktracked && !search.reach(next)) continue;
    if (search.reached.size > MAX_STATES) return { found: null, instead, complete: false };
    const moves = movesFrom(next, arrivals, context);
    hasBacktracked ||= moves.length === 0;
    for (const move of moves.reverse()) search.push(move);
  }
  return { found: null, instead, complete: true };
}

/** The likeliest first. */
function movesFrom(
  at: Position,
  arrivals: readonly Arrival[],
  context: ElectionContext,
): (Position | Outcome)[] {
  const { server, taken, requeued } = at;
  const moves: (Position | Outcome)[] = [];
  const reach = ({ server, event }: ElectionStep, rest: Omit<Position, 'server'>): void => {
    if (event.kind !== 'decided') moves.push({ ...rest, server });
    else
      moves.push({ view: server.view, event, isEarly: event.how === 'finalize' && taken < arrivals.length });
  };
  const take = (vote: Notification, rest: Omit<Position, 'server'>): void => {
    const step = deliver(server, vote, context);
    reach(step, rest);
    if (!step.event.interrupted) return;
    const resumed: Server = { ...server, ballots: { ...server.ballots, wait: 'none' } };
    moves.push({ server: resumed, taken: rest.taken, requeued: [...rest.requeued, vote] });
  };

  if (requeued.length > 0) take(requeued[0], { taken, requeued: requeued.slice(1) });
  if (taken < arrivals.length) {
    take(arrivals[taken].vote, { taken: taken + 1, requeued });
    if (!arrivals[taken].queued) moves.push({ ...at, taken: taken + 1 });
  }
  // Later votes may have come just too late, unless the server went on to propose a better one itself.
  const isWaiting = server.ballots.wait !== 'none' && requeued.length === 0;
  if (isWaiting && !arrivals.slice(taken).some(({ vote }) => movedOn(server.view, vote, context)))
    reach(finalize(server, context), at);
  return moves;
}

function movedOn(view: View, vote: Notification, { rules, quorum }: ElectionContext): boolean {
  const isOwn = vote.from === view.id && vote.state === 'LOOKING';
  return isOwn && vote.round >= view.round && rules.interruptsWait(vote, view, quorum);
}
