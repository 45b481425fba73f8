// What each server was doing when its log ends.
import { lastsToEnd, ofKind, placeOf } from '../read/entry.js';
import { type Attempt, ELECTING, gaveUp, has, served, turningAway } from './attempts.js';
import { endsInFailure, fatalErrorOf } from './fatal-error.js';
import type { ServerState, ServerSummary } from './report.js';

const STATES = {
  LOOKING: 'looking',
  LEADING: 'leading',
  FOLLOWING: 'following',
  OBSERVING: 'observing',
} as const;

export function summaryOf(attempts: readonly Attempt[]): ServerSummary {
  const last = attempts[attempts.length - 1];
  const { id, files, end, lacksInfo } = last.server;
  const failed = attempts.findLast(fatalErrorOf);
  const fatal = failed && fatalErrorOf(failed);
  return {
    id,
    release: last.process.release,
    files,
    state: stateOf(last),
    lastSeen: end?.stamp ?? null,
    lastFatal: fatal
      ? { message: fatal.quote, time: fatal.entry.lastTime?.stamp ?? null, ...placeOf(fatal.entry) }
      : null,
    lacksInfo,
  };
}

function stateOf(last: Attempt): ServerState {
  const { decision, established, server, entries } = last;
  if (endsInFailure(last)) return 'failed';
  if (server.lacksInfo) return turningAway(last) ? 'not-serving' : 'unknown';
  if (has(last, 'stop')) return 'stopped';
  // A standalone server reads its config a second time, which looks like another boot.
  const reread =
    last.previous && !last.start && has(last.previous, 'standalone') && !has(last.previous, 'listening');
  if (has(last, 'standalone') || reread) return 'standalone';
  if (gaveUp(last)) return fatalErrorOf(last) ? 'unknown' : 'looking';
  if (established) return 'leading';
  if (decision && !served(last)) return decision.state === 'LEADING' ? 'elected' : 'joining';
  if (decision) return STATES[decision.state];
  if (served(last)) return 'following';
  const vote = ofKind(entries, 'vote').at(-1);
  if (vote) return STATES[vote.myState];
  if (has(last, ...ELECTING)) return 'looking';
  if (turningAway(last)) return 'not-serving';
  return last.booted && lastsToEnd(entries[entries.length - 1], server) ? 'starting' : 'unknown';
}
