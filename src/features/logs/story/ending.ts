// Is there a leader when the logs end? `kill -9` leaves no line, so a log that just stops proves nothing.
import { includesQuorum, type Quorum } from '../../../../spec/server/quorum.js';
import { lastsToEnd, ofKind, type ServerLog } from '../read/entry.js';
import { DIALLING, ELECTING, gaveUp, has, openingVotes, served, turningAway } from './attempts.js';
import { endsInFailure } from './fatal-error.js';
import { beganAt, type Episode, hasServer, servedAt, type Term } from './terms.js';

export interface Ending {
  /** `unknown`: the logs show no election, stop before its outcome, or have no INFO lines. */
  readonly status: 'leader' | 'no-leader' | 'unknown';
  /** The episodes that have not ended. */
  readonly waiting: readonly Episode[];
  /** The episodes whose end, if they had one, was not logged. */
  readonly unclear: readonly Episode[];
}

/** A server that has a leader does not go on dialling the others for this long. */
const KEEPS_DIALLING_MS = 30_000;

/** How far two corrected clocks may still differ. */
const MARGIN_MS = 2000;

export function endingOf(episodes: readonly Episode[], terms: readonly Term[], quorum: Quorum): Ending {
  const term = terms.at(-1);
  const open = episodes.filter((episode) => !served(episode.last) && !(term && isCutShort(episode, term)));
  const unclear = open.filter(isUnclear);
  const waiting = open.filter((episode) => !unclear.includes(episode));
  if (term && stands(term, waiting, quorum, clockOffsets(terms)))
    return { status: 'leader', waiting, unclear };
  const hasDecision = waiting.some(isPending);
  const isUnknown =
    waiting.length > 0
      ? waiting.every(
          (episode) => isPending(episode) || isStarting(episode) || (hasDecision && hasJustBegun(episode)),
        )
      : !term || unclear.length > 0;
  return { status: isUnknown ? 'unknown' : 'no-leader', waiting, unclear };
}

/** At level WARN an election that succeeds leaves no line. Only trouble that lasts to the end shows its outcome. */
function isUnclear({ last }: Episode): boolean {
  const { server, entries } = last;
  if (!server.lacksInfo || endsInFailure(last) || turningAway(last)) return false;
  const dial = ofKind(entries, 'unreachable', 'epoch').at(-1);
  if (dial?.kind !== 'unreachable' || !lastsToEnd(dial, server)) return true;
  // The waits between its tries double up to a minute, so a server that is stuck has made that many.
  const span = (dial.lastTime?.ms ?? 0) - (dial.time?.ms ?? 0);
  return span < KEEPS_DIALLING_MS || dial.count < Math.max(3, span / 120_000);
}

/** Its log stops during a boot, with nothing amiss. */
function isStarting({ attempts }: Episode): boolean {
  const troubles = [
    ...ELECTING,
    ...DIALLING,
    'fatal',
    'cannot-listen',
    'standalone',
    'not-listed',
    'epoch-behind',
  ] as const;
  return attempts.every((attempt) => attempt.booted && !has(attempt, ...troubles) && !turningAway(attempt));
}

/** Its log stops in its first election, before any wait for a vote has run out. */
function hasJustBegun({ attempts, last }: Episode): boolean {
  return attempts.length === 1 && !!last.start && !last.decision && !has(last, 'timeout') && !gaveUp(last);
}

/** It has decided, and its log stops before anything comes of that. */
export function isPending({ last, attempts }: Episode): boolean {
  const failedBefore = attempts.some((attempt) => attempt !== last && attempt.decision);
  return !!last.decision && !gaveUp(last) && !failedBefore;
}

/** Its own log stops in an election that the leader's log shows it to have finished. */
function isCutShort(episode: Episode, term: Term): boolean {
  const { last } = episode;
  const { established, entries } = term.episodes[0].last;
  const { id, end } = last.server;
  if (!established || (openingVotes(last)[0]?.peerEpoch ?? 0) >= established.epoch) return false;
  if (hasServer(term, episode)) return false;
  const joined = ofKind(entries, 'learner').find(({ peer }) => peer === id)?.lastTime;
  const isSupporter = established.supporters.includes(Number(id));
  return !gaveUp(last) && (isSupporter || (!!joined && !!end && end.ms <= joined.ms));
}

function stands(
  term: Term,
  waiting: readonly Episode[],
  quorum: Quorum,
  offsets: Map<ServerLog, number>,
): boolean {
  const stayers = term.episodes
    .filter(({ last, after }) => !after && !gaveUp(last))
    .map(({ last }) => last.server);
  const leaderLeft = term.episodes[0].last.established && !stayers.includes(term.episodes[0].last.server);
  const corrected = (server: ServerLog, ms: number | null | undefined): number =>
    (ms ?? Number.NaN) - (offsets.get(server) ?? 0);
  const isQuorum = includesQuorum(quorum, [...stayers.map(({ id }) => Number(id)), Number(term.leader)]);
  if (leaderLeft || stayers.length === 0) return false;

  const lastSign = Math.max(...stayers.map((server) => corrected(server, server.end?.ms)));
  return waiting.every(({ attempts, last }) => {
    // A server that failed to boot has not looked for the leader, and so says nothing about it.
    if (
      isQuorum &&
      attempts.every((attempt) => attempt.booted && !has(attempt, ...ELECTING, ...DIALLING)) &&
      last.server.id !== term.leader
    )
      return true;
    const contact = attempts
      .flatMap(({ entries }) => ofKind(entries, 'vote', 'unreachable'))
      .findLast((entry) => (entry.kind === 'vote' ? entry.vote.from : entry.peer) === term.leader);
    if (contact?.kind === 'vote' && contact.vote.state === 'LEADING') return true;
    // A closed port or a lost name means that the leader is gone. Silence may be this server's own trouble.
    const seemsAlive = isQuorum && contact?.cause !== 'refused' && contact?.cause !== 'unresolved';
    const since = corrected(last.server, attempts[0].entries.find(({ time }) => time)?.time?.ms);
    if (Number.isNaN(lastSign - since)) return seemsAlive;
    return lastSign - since > (seemsAlive ? -MARGIN_MS : MARGIN_MS);
  });
}

/** How far each server's clock is ahead, from the moments at which two servers log one event. */
function clockOffsets(terms: readonly Term[]): Map<ServerLog, number> {
  const offsets = new Map<ServerLog, number>();
  for (const term of terms.toReversed()) {
    const first = term.episodes[0].last;
    const leads = term.episodes.flatMap(({ last }): [ServerLog, number][] => {
      if (last === first) return [[last.server, 0]];
      const greeted = ofKind(first.entries, 'learner').find(({ peer }) => peer === last.server.id)?.time?.ms;
      // Without the leader's log, two learners whose own votes elected it were served at about one time.
      const theirs = first.established ? greeted : last.booted || first.booted ? undefined : beganAt(term);
      const mine = (first.established ? ofKind(last.entries, 'syncing')[0] : servedAt(last))?.time?.ms;
      return mine === undefined || theirs === undefined ? [] : [[last.server, mine - theirs]];
    });
    const anchor = leads.find(([server]) => offsets.has(server));
    const shift = anchor ? Number(offsets.get(anchor[0])) - anchor[1] : 0;
    for (const [server, lead] of leads) if (!offsets.has(server)) offsets.set(server, lead + shift);
  }
  return offsets;
}
