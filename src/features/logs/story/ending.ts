// Is there a leader when the logs end? `kill -9` leaves no line, so a log that just stops proves nothing.
import { includesQuorum, type Quorum } from '../../../../spec/server/quorum.js';
import { ofKind, type ServerLog } from '../read/entry.js';
import { gaveUp, openingVotes, served } from './attempts.js';
import { beganAt, type Episode, hasServer, servedAt, type Term } from './terms.js';

export interface Ending {
  /** `unknown`: the logs show no election, or stop between a decision and its outcome. */
  readonly status: 'leader' | 'no-leader' | 'unknown';
  /** The episodes that have not ended. */
  readonly waiting: readonly Episode[];
}

/** How far two corrected clocks may still differ. */
const MARGIN_MS = 2000;

export function endingOf(episodes: readonly Episode[], terms: readonly Term[], quorum: Quorum): Ending {
  const term = terms.at(-1);
  const waiting = episodes.filter((episode) => !served(episode.last) && !(term && isCutShort(episode, term)));
  if (term && stands(term, waiting, quorum, clockOffsets(terms))) return { status: 'leader', waiting };
  const isUnknown = waiting.length > 0 ? waiting.every(isPending) : !term;
  return { status: isUnknown ? 'unknown' : 'no-leader', waiting };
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
  const { id, endMs } = last.server;
  if (!established || (openingVotes(last)[0]?.peerEpoch ?? 0) >= established.epoch) return false;
  if (hasServer(term, episode)) return false;
  const joined = ofKind(entries, 'learner').find(({ peer }) => peer === id)?.lastTime;
  const isSupporter = established.supporters.includes(Number(id));
  return !gaveUp(last) && (isSupporter || (!!joined && endMs !== null && endMs <= joined.ms));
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

  const lastSign = Math.max(...stayers.map((server) => corrected(server, server.endMs)));
  return waiting.every(({ attempts, last }) => {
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
