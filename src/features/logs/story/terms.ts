// Groups attempts by the leader that they ended behind. Clocks differ, so this goes by epochs and votes.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Candidate } from '../../../../spec/server/vote.js';
import { epochOf } from '../../../../spec/server/zxid.js';
import { type Entry, ofKind } from '../read/entry.js';
import {
  type Attempt,
  afterDecision,
  beforeDecision,
  has,
  isQuiet,
  openingVotes,
  ownVotes,
  served,
  votesIn,
} from './attempts.js';
import type { Verdict } from './decisions.js';
import { TermIndex } from './term-index.js';

/** One server's time without a leader: its attempts, up to the one that ended it if any did. */
export interface Episode {
  readonly attempts: readonly Attempt[];
  readonly last: Attempt;
  /** The attempt in which it served before, and the one after this episode. */
  readonly before: Attempt | null;
  readonly after: Attempt | null;
}

/** A leader's time in office. */
export interface Term {
  /** Null if only a learner's log shows the term, and does not show this. */
  readonly leader: ServerId | null;
  epoch: number | null;
  /** The vote that won. */
  readonly vote: Candidate | null;
  /** The leader's own comes first, if its log is there. */
  readonly episodes: Episode[];
}

export type Verdicts = ReadonlyMap<Attempt, Verdict>;

export function episodesOf(attempts: readonly Attempt[]): Episode[] {
  const episodes: Episode[] = [];
  let first = 0;
  attempts.forEach((last, at) => {
    // The first lines of a log that begins in mid-term belong to no episode.
    if (at === 0 && (isQuiet(last) || (attempts.length > 1 && isEndOfTerm(last)))) first = 1;
    else if (served(last) || at === attempts.length - 1) {
      const [before = null, after = null] = [attempts[first - 1], attempts[at + 1]];
      episodes.push({ attempts: attempts.slice(first, at + 1), last, before, after });
      first = at + 1;
    }
  });
  return episodes;
}

function isEndOfTerm(attempt: Attempt): boolean {
  return (
    !attempt.booted && !attempt.start && !attempt.decision && !served(attempt) && !has(attempt, 'timeout')
  );
}

export function termsOf(episodes: readonly Episode[], verdicts: Verdicts): Term[] {
  const terms: Term[] = [];
  const byVote = new TermIndex(keysOf, beganAt);
  const open = (term: Term): void => {
    terms.push(term);
    byVote.add(term);
  };
  for (const episode of episodes) {
    const { established, server } = episode.last;
    const vote = openingVotes(episode.last)[0] ?? null;
    if (established) open({ leader: server.id, epoch: established.epoch, vote, episodes: [episode] });
  }
  const unexplained: Episode[] = [];
  for (const episode of episodes.filter(({ last }) => served(last) && !last.established)) {
    const vote = choiceOf(episode.last, verdicts);
    if (!vote) {
      unexplained.push(episode);
      continue;
    }
    const epoch = epochJoined(episode, vote);
    const term = byVote.nearest(keysFitting(vote, epoch, episode.last), joinedAt(episode));
    if (term) term.episodes.push(episode);
    else open({ leader: vote.leader, epoch, vote, episodes: [episode] });
    if (term?.epoch === null && epoch !== null) {
      byVote.remove(term);
      byVote.add(Object.assign(term, { epoch }));
    }
  }
  placeWithoutVotes(unexplained, terms);
  return inOrder(terms, episodes);
}

/** A learner whose log shows no vote joined a term that it is not yet in, of its epoch if the log shows that. */
function placeWithoutVotes(episodes: readonly Episode[], terms: Term[]): void {
  for (const server of new Set(episodes.map(({ last }) => last.server))) {
    const own = episodes.filter(({ last }) => last.server === server);
    const unjoined = new TermIndex<Term>(({ epoch }) => ['any', String(epoch)], beganAt);
    for (const term of terms) if (!hasServer(term, own[0])) unjoined.add(term);
    for (const episode of own) {
      const epoch = epochJoined(episode, null);
      const term = unjoined.nearest([String(epoch ?? 'any')], joinedAt(episode));
      if (term) {
        unjoined.remove(term);
        term.episodes.push(episode);
      } else terms.push({ leader: null, epoch, vote: null, episodes: [episode] });
    }
  }
}

export function hasServer({ episodes }: Term, { last }: Episode): boolean {
  return episodes.some((episode) => episode.last.server === last.server);
}

/** A vote keeps the zxid of election time. Its epoch is the winner's old one, and after a sync the new one. */
function keysOf({ leader, vote, epoch }: Term): string[] {
  if (epoch === null) return vote ? [`${leader} at ${vote.zxid}`] : [];
  if (!vote) return [`${leader} in ${epoch}`, `${leader} at some zxid in ${epoch}`];
  return [
    `${leader} in ${epoch}`,
    `${leader} at ${vote.zxid} in ${epoch}`,
    ...(vote.peerEpoch === epoch ? [] : [`${leader} at ${vote.zxid} from ${vote.peerEpoch}`]),
  ];
}

/** The keys of the terms that a learner may have joined. Where both epochs are known, they alone decide. */
function keysFitting(
  { leader, zxid, peerEpoch }: Candidate,
  epoch: number | null,
  attempt: Attempt,
): string[] {
  if (epoch !== null) return [`${leader} in ${epoch}`, `${leader} at ${zxid}`];
  const later = [
    `${leader} at ${zxid} from ${peerEpoch}`,
    `${leader} at ${zxid}`,
    `${leader} at some zxid in ${peerEpoch + 1}`,
  ];
  // If the winner was itself LOOKING with this epoch, then its term of that epoch was over.
  const wasLooking = votesIn(beforeDecision(attempt)).some(
    (vote) =>
      vote.from === leader &&
      vote.state === 'LOOKING' &&
      vote.leader === leader &&
      vote.peerEpoch === peerEpoch,
  );
  return wasLooking
    ? later
    : [...later, `${leader} at ${zxid} in ${peerEpoch}`, `${leader} at some zxid in ${peerEpoch}`];
}

/** The vote that it decided for: the spec's, or failing that the log's best hint. */
export function choiceOf(attempt: Attempt, verdicts: Verdicts): Candidate | null {
  const verdict = verdicts.get(attempt);
  if (verdict?.result === 'checked') return verdict.outcome.view.proposal;
  if (attempt.decision?.state === 'LEADING') return openingVotes(attempt)[0] ?? null;
  const votes = votesIn(beforeDecision(attempt));
  const hint = votes.findLast(({ state }) => state === 'LEADING') ?? ownVotes(attempt).at(-1);
  return hint && hint.leader !== attempt.server.id ? hint : null;
}

/** Only recent releases log the epoch that a learner joins, but several other lines give it away. */
function epochJoined({ last, after }: Episode, vote: Candidate | null): number | null {
  const entries = last.decision ? afterDecision(last) : last.entries;
  const synced = entries.findIndex(({ kind }) => kind === 'synced');
  const isOfLeader = (entry: Entry<'epoch'>): boolean =>
    entry.from === 'disk' || (synced >= 0 && entries.indexOf(entry) > synced);
  const logged = ofKind(entries, 'epoch').find(isOfLeader);
  if (logged) return logged.epoch;
  const sent = ofKind(entries, 'syncing')[0]?.zxid;
  if (vote && sent && epochOf(sent) > Math.max(epochOf(vote.zxid), vote.peerEpoch - 1)) return epochOf(sent);
  const next = after && ofKind(entries, 'gap').length === 0 ? openingVotes(after)[0]?.peerEpoch : undefined;
  return next && next >= (vote?.peerEpoch ?? 0) ? next : null;
}

function joinedAt({ last }: Episode): number {
  return servedAt(last)?.time?.ms ?? 0;
}

/** The line that shows it serving. */
export function servedAt({ established, entries }: Attempt): Entry | undefined {
  return established ?? ofKind(entries, 'synced')[0] ?? ofKind(entries, 'syncing')[0];
}

export function beganAt({ episodes }: Term): number | undefined {
  return servedAt(episodes[0].last)?.time?.ms;
}

/** By epoch, unless the ensemble was wiped and counted from 1 again, which leaves only the clocks. */
function inOrder(terms: readonly Term[], episodes: readonly Episode[]): Term[] {
  const rank = ({ epoch, vote, episodes: [{ after }] }: Term): number =>
    epoch ?? (vote ? vote.peerEpoch + 0.5 : after ? -1 : Number.MAX_VALUE);
  const termOf = new Map(terms.flatMap((term) => term.episodes.map((episode) => [episode, term])));
  const wentBack = episodes.some((episode, at) => {
    const [earlier, later] = [episode.before && termOf.get(episodes[at - 1]), termOf.get(episode)];
    const isSameServer = episodes[at - 1]?.last.server === episode.last.server;
    return isSameServer && earlier && later && earlier !== later && rank(later) <= rank(earlier);
  });
  const byTime = (a: Term, b: Term): number => (beganAt(a) ?? 0) - (beganAt(b) ?? 0);
  return terms.toSorted((a, b) => (wentBack && byTime(a, b)) || rank(a) - rank(b) || byTime(a, b));
}
