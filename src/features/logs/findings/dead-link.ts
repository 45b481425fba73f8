// Two servers that both look for a leader, and so both send votes, and that do not hear each other.
import { type Entry, ofKind } from '../read/entry.js';
import { type Attempt, has, isObserver } from '../story/attempts.js';
import type { Finding } from '../story/report.js';
import { finding, ongoingAt } from './finding.js';
import { isSecurityFailure } from './security.js';

/** How long both must have been waiting, by clocks that may differ a little. */
const OVERLAP_MS = 5000;
/** After a vote has come through, the next may be a whole timeout away. */
const AFTER_VOTE_MS = 120_000;

export function findDeadLinks(lasts: readonly Attempt[]): Finding[] {
  const looking = lasts.filter(
    (last) =>
      last.server.id !== null &&
      !last.decision &&
      !isObserver(last) &&
      !has(last, 'unread-vote', 'fatal', 'cannot-listen', 'listener-stopped'),
  );
  return looking.flatMap((one, at) =>
    looking.slice(at + 1).flatMap((other) => {
      const [a, b] = [silenceOf(one, other), silenceOf(other, one)];
      if (!a || !b || Math.min(a.to, b.to) - Math.max(a.from, b.from) < OVERLAP_MS) return [];
      const message = `servers ${one.server.id} and ${other.server.id} are both looking, yet neither hears the other: the link between them is dead`;
      return finding('dead-link', ongoingAt(one.server, a.timeout), message, [Number(other.server.id)]);
    }),
  );
}

/** The time for which `own` heard nothing from `other`, or null if its log gives another reason for that. */
function silenceOf(own: Attempt, other: Attempt): { from: number; to: number; timeout: Entry } | null {
  const peer = other.server.id;
  const timeout = ofKind(own.entries, 'timeout').at(-1);
  if (peer === own.server.id || !timeout?.time || !timeout.lastTime) return null;
  const heard = ofKind(own.entries, 'vote').findLast(({ vote }) => vote.from === peer);
  const since = own.entries.slice(heard ? own.entries.indexOf(heard) : 0);
  const dial = ofKind(since, 'unreachable').findLast((entry) => entry.peer === peer);
  const isExplained =
    (dial && dial.cause !== 'timed-out' && dial.cause !== 'no-route') ||
    since.some(isSecurityFailure) ||
    ofKind(since, 'dropped', 'stranger', 'disconnected').some(
      (entry) => entry.peer === peer && (entry.count > 1 || entry.kind === 'stranger'),
    );
  const from = heard ? (heard.time?.ms ?? Infinity) + AFTER_VOTE_MS : timeout.time.ms;
  return isExplained ? null : { from, to: timeout.lastTime.ms, timeout };
}
