// A server's log, cut at each return to LOOKING.
import { NOBODY, type Notification } from '../../../../spec/server/vote.js';
import { type Entry, lastsToEnd, ofKind, type ServerLog } from '../read/entry.js';

/** Lines that show a server in an election. */
export const ELECTING = ['looking', 'new-election', 'vote', 'timeout', 'decided'] as const;

/** Lines that show a server failing to reach another. */
export const DIALLING = ['unreachable', 'dropped', 'leader-unreachable', 'unresolved'] as const;

/** A server that has its leader's data may need this long to begin to serve. */
const STARTUP_MS = 30_000;

/** The fatal lines of one failure are all logged within this time. */
const UNWINDING_MS = 10_000;

/** One call of `lookForLeader`, and what came of it. A log that is cut may lack any part. */
export interface Attempt {
  readonly server: ServerLog;
  readonly previous: Attempt | null;
  next: Attempt | null;
  /** Shared by the attempts of one run of the JVM. */
  readonly process: Process;
  readonly entries: Entry[];
  /** It is the first of a process whose start is in the log. */
  readonly booted: boolean;
  start: Entry<'new-election'> | null;
  decision: Entry<'decided'> | null;
  established: Entry<'established'> | null;
}

export interface Process {
  readonly entries: Entry[];
  release: string | null;
  /** `initLimit` and `tickTime`. */
  readonly limits: Map<string, Entry<'limit'>>;
}

export function attemptsOf(server: ServerLog): Attempt[] {
  const attempts: Attempt[] = [];
  let looked = false;
  for (const entry of server.entries) {
    let attempt = attempts.at(-1);
    if (entry.kind === 'decided' && entry.isEcho && attempt?.decision?.isEcho === false) continue;
    if (entry.kind === 'boot' && entry.isEcho && attempt?.booted && !attempt.start) continue;
    if (!attempt || beginsAnother(entry, attempt, looked)) {
      attempt = attemptAfter(attempt ?? null, server, entry.kind === 'boot');
      if (attempt.previous) attempt.previous.next = attempt;
      attempts.push(attempt);
      looked = false;
    }
    attempt.entries.push(entry);
    attempt.process.entries.push(entry);
    if (entry.kind === 'looking') looked = true;
    if (entry.kind === 'new-election') attempt.start = entry;
    if (entry.kind === 'decided') attempt.decision = entry;
    if (entry.kind === 'established') attempt.established = entry;
    if (entry.kind === 'release') attempt.process.release = entry.release;
    if (entry.kind === 'limit') attempt.process.limits.set(entry.name, entry);
  }
  return attempts;
}

function attemptAfter(previous: Attempt | null, server: ServerLog, booted: boolean): Attempt {
  const process = previous && !booted ? previous.process : { entries: [], release: null, limits: new Map() };
  return {
    server,
    previous,
    next: null,
    process,
    booted,
    entries: [],
    start: null,
    decision: null,
    established: null,
  };
}

function beginsAnother(entry: Entry, attempt: Attempt, looked: boolean): boolean {
  const isOver = !!(attempt.decision || attempt.established);
  switch (entry.kind) {
    case 'boot':
      return true;
    case 'looking':
      return isOver || looked || !!attempt.start || !attempt.booted;
    case 'new-election':
      return isOver || !!attempt.start || !(looked || attempt.booted);
    case 'fatal': {
      // At level WARN no line shows the restart between two failures.
      const earlier = ofKind(attempt.entries, 'fatal').at(-1)?.lastTime;
      return !!earlier && !!entry.lastTime && entry.lastTime.ms - earlier.ms > UNWINDING_MS;
    }
    case 'decided':
      return isOver;
    case 'established':
      return !!attempt.established || (isOver && attempt.decision?.state !== 'LEADING');
    default:
      return false;
  }
}

export function beforeDecision({ entries, decision }: Attempt): Entry[] {
  return decision ? entries.slice(0, entries.indexOf(decision)) : entries;
}

export function afterDecision({ entries, decision }: Attempt): Entry[] {
  return decision ? entries.slice(entries.indexOf(decision) + 1) : [];
}

export function has(attempt: Attempt, ...kinds: Entry['kind'][]): boolean {
  return attempt.entries.some(({ kind }) => kinds.includes(kind));
}

export function isObserver({ start, decision }: Attempt): boolean {
  return start ? start.zxid === BigInt(NOBODY) : decision?.state === 'OBSERVING';
}

export function votesIn(entries: readonly Entry[]): Notification[] {
  return ofKind(entries, 'vote').map(({ vote }) => vote);
}

/** Its proposals, which it sends to itself too. A slow one is logged after the decision. */
export function ownVotes(attempt: Attempt): Notification[] {
  const { entries, start, server } = attempt;
  const votes = votesIn(start ? entries.slice(entries.indexOf(start)) : entries);
  return votes.filter(({ from, state }) => from === server.id && state === 'LOOKING');
}

/** Its votes for itself. One is its first, which gives the round and epoch that `New election` leaves out. */
export function openingVotes(attempt: Attempt): Notification[] {
  return ownVotes(attempt).filter(
    ({ from, leader, zxid }) => leader === from && zxid === attempt.start?.zxid,
  );
}

/** It led a quorum, or a leader let it serve. 3.4 does not log UPTODATE, so a sync that did not fail counts. */
export function served(attempt: Attempt): boolean {
  if (attempt.established || has(attempt, 'synced')) return true;
  const release = attempt.process.release ?? ofKind(attempt.entries, 'vote')[0]?.releases[0];
  return !!release?.startsWith('3.4') && has(attempt, 'syncing') && !has(attempt, 'in-sync');
}

/** The log shows the end of its time as a leader or a learner. */
export function gaveUp(attempt: Attempt): boolean {
  return has(
    attempt,
    'lost-leader',
    'stepped-down',
    'leader-timeout',
    'rollover',
    'epoch-refused',
    'stop',
    'fatal',
  );
}

/** A stretch that shows a server at work or says nothing, such as the first lines of a rotated file. */
export function isQuiet(attempt: Attempt): boolean {
  if (attempt.booted || attempt.start || attempt.decision || served(attempt)) return false;
  if (has(attempt, 'looking', 'timeout')) return false;
  const lastVote = ofKind(attempt.entries, 'vote').at(-1);
  if (lastVote) return lastVote.myState !== 'LOOKING';
  const troubles = [...DIALLING, 'cannot-listen', 'standalone', 'not-listed', 'epoch-behind'] as const;
  return !has(attempt, ...troubles) && !gaveUp(attempt) && !turningAway(attempt);
}

/** The line that shows it turning clients away up to the end of its log. */
export function turningAway(attempt: Attempt): Entry | undefined {
  const entry = ofKind(attempt.entries, 'not-serving').at(-1);
  if (!entry || attempt.next || !lastsToEnd(entry, attempt.server)) return undefined;
  const recovery = ofKind(attempt.entries, 'established', 'synced', 'syncing', 'epoch').at(-1);
  if (!recovery) return entry;
  const isAfter = attempt.entries.indexOf(entry) > attempt.entries.indexOf(recovery);
  const since = (entry.lastTime?.ms ?? 0) - (recovery.lastTime?.ms ?? 0);
  return isAfter && (gaveUp(attempt) || since > STARTUP_MS) ? entry : undefined;
}

export function nameOf({ id }: ServerLog): string {
  return id === null ? 'this server' : `server ${id}`;
}
