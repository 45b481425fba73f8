// Leaders that do not last, and the stalls that cost them.
import { grouped, listOf, named } from '../../../text/wording.js';
import { lastsToEnd, ofKind } from '../read/entry.js';
import { type Attempt, gaveUp, nameOf, served } from '../story/attempts.js';
import { durationText } from '../story/duration-text.js';
import type { FindingKind } from '../story/finding-kinds.js';
import { lossesIn } from '../story/losses.js';
import type { Election, Finding, LossReason } from '../story/report.js';
import { beganAt, servedAt, type Term } from '../story/terms.js';
import { finding, ongoingAt } from './finding.js';

/** A closed connection is what any restart looks like, so it is no finding. */
const KIND_OF: Partial<Record<LossReason, FindingKind>> = {
  'jvm-pause': 'jvm-pause',
  'slow-fsync': 'slow-fsync',
  timeout: 'leader-silent',
};

/** `leaders` has the leader that each attempt served under. */
export function findStalls(
  attempts: readonly Attempt[],
  leaders: ReadonlyMap<Attempt, number | null>,
): Finding[] {
  const lastServed = attempts.findLastIndex(served);
  return attempts.flatMap((attempt, at) => {
    const leader = leaders.get(attempt) ?? null;
    const [loss] = lossesIn(attempt, leader);
    const kind = loss && KIND_OF[loss.reason];
    if (!kind || (kind === 'leader-silent' && loss.entry.kind !== 'lost-leader')) return [];
    const { server } = attempt;
    const ongoing = at >= lastServed && (!server.lacksInfo || lastsToEnd(loss.entry, server));
    const peers = kind === 'leader-silent' && leader !== null ? [leader] : [];
    return finding(kind, { server, entry: loss.entry, ongoing }, loss.message, peers);
  });
}

/** A rolling restart that takes the leader last moves it only once. */
const FLAPS = 3;
/** Leaders that follow one another within this time are one spell of trouble. */
const SPELL_MS = 30 * 60_000;

const REASON_TEXT: Record<LossReason | 'zxid-rollover' | 'unknown', string> = {
  'fatal-error': 'a fatal error',
  shutdown: 'a shutdown',
  'jvm-pause': 'a JVM pause',
  'slow-fsync': 'a slow fsync',
  error: "a learner's error",
  timeout: 'silence until a timeout',
  closed: 'a closed connection',
  'zxid-rollover': 'a zxid rollover',
  unknown: 'nothing that the logs show',
};

/** Sums up the latest spell in which one leader followed another. `elections` has one for each term. */
export function findFlapping(
  terms: readonly Term[],
  elections: readonly Election[],
  endMs: number,
): Finding[] {
  const times = terms.map((term) => beganAt(term) ?? Number.NaN);
  let spell: number[] = [];
  let latest: number[] = [];
  for (let at = 1; at < terms.length; at += 1) {
    if (!(Math.abs(times[at] - times[at - 1]) <= SPELL_MS)) spell = [];
    // A learner whose log names neither leader nor epoch may only have rejoined the same term.
    if (terms[at].leader !== null || terms[at].epoch !== null) spell.push(at);
    if (spell.length >= FLAPS) latest = spell;
  }
  if (latest.length === 0) return [];
  const [first, last] = [latest[0], latest[latest.length - 1]];
  const counts = new Map<string, number>();
  for (const { lost, began } of latest.map((at) => elections[at])) {
    const reason = REASON_TEXT[lost?.reason ?? (began.cause === 'zxid-rollover' ? began.cause : 'unknown')];
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
  const reasons = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([reason, count]) => `${count} after ${reason}`);
  const span = durationText(Math.abs(times[last] - times[first]));
  const message = `the leader keeps changing: it was lost ${latest.length} times in ${span}, ${listOf(reasons)}`;
  const attempt = terms[last].episodes[0].last;
  const ongoing = last === terms.length - 1 && endMs - times[last] <= SPELL_MS;
  const entry = servedAt(attempt) ?? attempt.entries[0];
  return [finding('leader-keeps-changing', { server: attempt.server, entry, ongoing }, message)];
}

/** A server that restarts votes for itself until the leader answers. Two that agree on another have left it. */
export function findDesertedLeader(last: Attempt): Finding[] {
  const { server, entries } = last;
  if (gaveUp(last)) return [];
  const joinedAt = entries.findLastIndex(({ kind }) => kind === 'learner' || kind === 'established');
  const votes = ofKind(entries.slice(joinedAt + 1), 'vote');
  const latest = [...new Map(votes.map((entry) => [entry.vote.from, entry])).values()].filter(
    (entry) =>
      entry.myState === 'LEADING' &&
      entry.vote.state === 'LOOKING' &&
      entry.vote.leader !== server.id &&
      lastsToEnd(entry, server),
  );
  return [...grouped(latest, ({ vote }) => `${vote.leader}`)].flatMap(([candidate, backers]) => {
    if (backers.length < 2) return [];
    const peers = backers.map(({ vote }) => vote.from).sort((a, b) => a - b);
    const message = `${nameOf(server)} is LEADING, while ${named('server', peers)} are looking and vote for ${candidate}`;
    return finding('leader-not-followed', ongoingAt(server, backers[0]), message, peers);
  });
}
