// Why a server's time as a leader or a learner ended. Each reason is read from that server's own log and clock.
import { type Entry, ofKind, placeOf } from '../read/entry.js';
import { type Attempt, has, nameOf, served } from './attempts.js';
import { durationText } from './duration-text.js';
import { fatalErrorOf } from './fatal-error.js';
import type { Election, LossReason } from './report.js';
import type { Episode, Term } from './terms.js';

export interface Loss {
  readonly reason: LossReason;
  readonly attempt: Attempt;
  readonly entry: Entry;
  readonly message: string;
}

/** Causes first: after a stall or a timeout on one server, the others see a closed connection. */
const REASONS: readonly LossReason[] = [
  'fatal-error',
  'shutdown',
  'jvm-pause',
  'slow-fsync',
  'error',
  'timeout',
  'closed',
];

/** How long after a stall its effect may be logged. A leader notices within a tick or two. */
const STALL_SLACK_MS = 5000;
/** The least stall that is blamed, when the log does not give `syncLimit`. */
const LEAST_STALL_MS = 2000;
/** A leader counts a follower as synced for `syncLimit` after its last answer. */
const LEARNER_WITHIN_MS = 30_000;

/** The best reason that any log gives for the end of `previous`. */
export function lossOf(electors: readonly Episode[], previous: Term | null): Election['lost'] {
  const own = previous?.episodes[0].last;
  const leader = own?.established ? own : null;
  const members = new Set(previous?.episodes.map(({ last }) => last));
  const ofLearners = electors.flatMap(({ before, attempts: [first] }) => {
    if (!before) return lossAtStart(first) ? lossesIn(first, null) : [];
    if (before === leader || first.booted) return [];
    if (members.has(before)) return lossesIn(before, previous?.leader ?? null);
    // A server that was last in an older term lost another leader.
    return previous && served(before) ? [] : lossesIn(before, null);
  });
  const ofLeader = leader ? lossesIn(leader, null) : [];
  const [best] = [...ofLeader, ...ofLearners].sort(
    (a, b) => REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason),
  );
  return best
    ? { reason: best.reason, message: best.message, server: best.attempt.server.id, ...placeOf(best.entry) }
    : null;
}

/** The line on which a log that begins in mid-term loses its leader, before it shows any election. */
export function lossAtStart({ entries }: Attempt): Entry | undefined {
  const [first] = ofKind(
    entries,
    'lost-leader',
    'looking',
    'new-election',
    'timeout',
    'decided',
    'syncing',
    'synced',
  );
  return first?.kind === 'lost-leader' ? first : undefined;
}

/** What the log shows about the end of this attempt's service, the best reason first. */
export function lossesIn(attempt: Attempt, leader: number | null): Loss[] {
  const { entries, server, decision } = attempt;
  // Without a decision the log begins in mid-term. With one, a failure before it served is no loss.
  if (!served(attempt) && (decision || has(attempt, 'in-sync'))) return [];
  const who = nameOf(server);
  const losses: Loss[] = [];
  const add = (reason: LossReason, entry: Entry, message: string): void => {
    losses.push({ reason, attempt, entry, message });
  };

  const [steppedDown] = ofKind(entries, 'stepped-down');
  const fatal = attempt.established && fatalErrorOf(attempt);
  if (fatal) add('fatal-error', fatal.entry, `${who} failed: ${fatal.quote}`);
  const stop =
    steppedDown?.why === 'shutdown' ? steppedDown : attempt.established && ofKind(entries, 'stop')[0];
  if (stop) add('shutdown', stop, `${who} was shut down`);

  const end = steppedDown?.why === 'quorum-lost' ? steppedDown : ofKind(entries, 'lost-leader')[0];
  if (!end) return losses;
  const isLeader = end === steppedDown;
  const event = isLeader ? 'lost its quorum' : 'lost its leader';
  const pause = stallAt(end, attempt, 'jvm-pause');
  if (pause)
    add('jvm-pause', pause, `the JVM of ${who} paused for ${durationText(pause.ms)} just before it ${event}`);
  const fsync = stallAt(end, attempt, 'slow-fsync');
  if (fsync)
    add('slow-fsync', fsync, `an fsync on ${who} took ${durationText(fsync.ms)} just before it ${event}`);

  if (isOwnError(end)) add('error', end, `${who} left its leader on an error: ${end.exception}`);

  const link = isLeader ? lastLearnerLost(attempt, end) : end;
  const other = isLeader ? 'a learner' : leader === null ? 'its leader' : `leader ${leader}`;
  if (link?.cause === 'timed-out' && !isFailedDial(link)) {
    const limit = served(attempt) ? ` for ${limitOf(attempt, 'syncLimit').text}` : '';
    add('timeout', link, `${who} heard nothing from ${other}: it was silent${limit}, until a read timed out`);
  }
  if (link?.cause === 'closed')
    add('closed', link, `the connection from ${who} to ${other} was closed at the other end`);
  return losses;
}

/** Its exception is neither the network's doing, nor how a shutdown or a reconfig is meant to end a role. */
export function isOwnError(entry: Entry): boolean {
  const routine = /SocketException|Interrupted|exceeded on retries|changes proposed in reconfig/;
  return !!entry.exception && !entry.cause && !routine.test(entry.exception) && !isFailedDial(entry);
}

/** A learner logs the same line when it cannot connect to its leader in the first place. */
export function isFailedDial({ exception }: Entry): boolean {
  return /ConnectException|NoRouteToHost|UnknownHost|connect timed out|Failed connect to/i.test(
    exception ?? '',
  );
}

function lastLearnerLost({ entries }: Attempt, end: Entry): Entry | undefined {
  return ofKind(entries.slice(0, entries.indexOf(end)), 'lost-learner').findLast(
    ({ lastTime, cause }) =>
      cause !== 'own-close' && (end.time?.ms ?? 0) - (lastTime?.ms ?? 0) < LEARNER_WITHIN_MS,
  );
}

/** A stall is logged when it is over, which may be after the server has begun to look again. */
function stallAt<Kind extends 'jvm-pause' | 'slow-fsync'>(
  end: Entry,
  attempt: Attempt,
  kind: Kind,
): Entry<Kind> | undefined {
  const limit = limitOf(attempt, 'syncLimit').ms;
  const least = Number.isFinite(limit) ? limit / 2 : LEAST_STALL_MS;
  const lost = end.time?.ms ?? Number.NaN;
  const next = attempt.next && !attempt.next.booted ? attempt.next.entries : [];
  return (ofKind([...attempt.entries, ...next], kind) as (Entry<Kind> & { ms: number })[]).find(
    ({ ms, time }) => time && ms >= least && time.ms - ms <= lost && lost <= time.ms + STALL_SLACK_MS,
  );
}

export function limitOf(
  { process: { limits } }: Attempt,
  name: 'initLimit' | 'syncLimit',
): { ms: number; text: string } {
  const ms = (limits.get(name)?.value ?? Infinity) * (limits.get('tickTime')?.value ?? Infinity);
  return { ms, text: Number.isFinite(ms) ? `${name} (${ms / 1000} s)` : name };
}
