// Groups attempts by the leader that they ended behind. Clocks differ, so this goes by epochs and votes.
import type { ServerId } from '../../../spec/election/ensemble.js';
import type { Candidate } from '../../../spec/election/vote.js';
import { epochOf } from '../../../spec/election/zxid.js';
import { type Entry, ofKind } from '../../inputs/logs/entry.js';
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
  const index = new Map<string, Term[]>();
  const file = (term: Term): void => {
    for (const key of keysOf(term.leader, term.vote, term.epoch))
      if (!index.get(key)?.push(term)) index.set(key, [term]);
  };
  const open = (term: Term): void => {
    terms.push(term);
    file(term);
  };
  for (const episode of episodes) {
    const { established, server } = episode.last;
    const vote = openingVotes(episode.last)[0] ?? null;
    if (established) open({ leader: server.id, epoch: established.epoch, vote, episodes: [episode] });
  }
  const learners = episodes.filter(({ last }) => served(last) && !last.established);
  const choices = learners.map((episode) => ({ episode, vote: choiceOf(episode.last, verdicts) }));
  for (const { episode, vote } of choices.sort((a, b) => Number(!a.vote) - Number(!b.vote))) {
    const epoch = epochJoined(episode, vote);
    const keys = vote ? keysOf(vote.leader, vote, epoch ?? vote.peerEpoch, vote.peerEpoch + 1) : [];
    const rivals = vote
      ? keys.flatMap((key) => index.get(key) ?? [])
      : terms.filter((term) => !hasServer(term, episode));
    const term = nearest(
      rivals.filter((rival) => fits(rival, vote, epoch)),
      episode,
    );
    if (!term) open({ leader: vote?.leader ?? null, epoch, vote, episodes: [episode] });
    else {
      term.episodes.push(episode);
      if (term.epoch === null && epoch !== null) file(Object.assign(term, { epoch }));
    }
  }
  return inOrder(terms, episodes);
}

export function hasServer({ episodes }: Term, { last }: Episode): boolean {
  return episodes.some((episode) => episode.last.server === last.server);
}

function keysOf(leader: ServerId | null, vote: Candidate | null, ...epochs: (number | null)[]): string[] {
  const byEpoch = epochs.flatMap((epoch) => (epoch === null ? [] : `${leader} in ${epoch}`));
  return vote ? [`${leader} at ${vote.zxid}`, ...byEpoch] : byEpoch;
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

/** A vote keeps the zxid of election time. Its epoch is the winner's old one, and after a sync the new one. */
function fits(term: Term, vote: Candidate | null, epoch: number | null): boolean {
  if (epoch !== null && term.epoch !== null) return epoch === term.epoch;
  if (!vote) return epoch === null;
  if (!term.vote) return (term.epoch ?? Infinity) - vote.peerEpoch <= 1;
  const isSameEpoch = term.epoch === null || [term.vote.peerEpoch, term.epoch].includes(vote.peerEpoch);
  return term.vote.zxid === vote.zxid && isSameEpoch;
}

function nearest(terms: readonly Term[], { last }: Episode): Term | undefined {
  const time = servedAt(last)?.time?.ms ?? 0;
  const distance = (term: Term): number => Math.abs((beganAt(term) ?? time) - time);
  return terms.toSorted((a, b) => distance(a) - distance(b))[0];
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
