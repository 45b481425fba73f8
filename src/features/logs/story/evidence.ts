// What a log does and does not show of a server's queue of votes.
import { compareCandidates } from '../../../../spec/server/vote.js';
import { type Entry, ofKind } from '../read/entry.js';
import type { Assumptions } from './assumptions.js';
import {
  type Attempt,
  afterDecision,
  beforeDecision,
  isObserver,
  openingVotes,
  votesIn,
} from './attempts.js';
import type { Arrival } from './replay-votes.js';

/** Threads log a little out of turn, but not by this much. */
const CLOCK_STEP_MS = 5000;

const isQueued = ({ myState }: Entry<'vote'>): boolean => myState === 'LOOKING';

/** The receiver logs a vote and then looks at the state, so one on either side of a change may be queued. */
export function arrivalsOf(attempt: Attempt): Arrival[] {
  const votes = ofKind(beforeDecision(attempt), 'vote');
  return [
    ...leftOver(attempt).map(({ vote }) => ({ vote, queued: false })),
    ...votes.map((entry) => ({ vote: entry.vote, queued: isQueued(entry) })),
  ];
}

function leftOver({ previous, booted }: Attempt): Entry<'vote'>[] {
  if (booted || !previous) return [];
  const votes = ofKind(previous.entries, 'vote');
  const late = ofKind(afterDecision(previous), 'vote').filter(isQueued);
  const asItDecided = ofKind(beforeDecision(previous), 'vote').findLast(isQueued);
  const asItGaveUp = votes.findLast((entry) => !isQueued(entry));
  const candidates = new Set([asItDecided, asItGaveUp, ...late]);
  return votes.filter((entry) => candidates.has(entry));
}

/** Why a decision that the rules do not explain may still be right, or null if nothing suggests that. */
export function whyIncomplete(attempt: Attempt, { ensembles, isConfigured }: Assumptions): string | null {
  const { previous, server, booted } = attempt;
  const entries = beforeDecision(attempt);
  const votes = votesIn(entries);
  if (ofKind(entries, 'gap').length > 0) return 'lines of its election may be missing';
  const unfinished = !booted && previous?.start && !previous.decision ? previous.entries : [];
  if (votesIn(unfinished).some(({ from }) => from !== server.id))
    return 'it may have had votes left over from an election that it did not finish';
  if (ofKind(entries, 'reconfig').length > 0) return 'the membership changed during its election';

  const times = ofKind(entries, 'new-election', 'vote').flatMap(({ time }) => time?.ms ?? []);
  if (times.some((ms, at) => ms < times[at - 1] - CLOCK_STEP_MS)) return 'its lines are out of order';

  const { voters } = ensembles[0];
  const hasOtherRole = voters.includes(Number(server.id)) === isObserver(attempt);
  if (hasOtherRole || (isConfigured && votes.some(({ from }) => !voters.includes(from))))
    return 'it ran with another list of voters';

  // A server learns of another candidate, or of a later round, only from a vote.
  const heard = arrivalsOf(attempt).map(({ vote }) => vote);
  const unprompted = heard.some(
    (own, at) =>
      own.from === server.id &&
      own.leader !== server.id &&
      votes.includes(own) &&
      !heard.slice(0, at).some((vote) => vote.from !== server.id && compareCandidates(vote, own) === 0),
  );
  if (unprompted) return 'it took up a vote that is not in the log';
  const [opening] = openingVotes(attempt);
  if (booted && opening && opening.round !== 1) return 'its first vote is not in the log';
  return null;
}
