// The story of one election, from the episodes of the servers that were in it.
import { basisOf } from '../../../../spec/election/basis.js';
import { type ServerId, serverIds, sortIds } from '../../../../spec/server/ensemble.js';
import { quorumOf } from '../../../../spec/server/quorum.js';
import { type Candidate, compareCandidates, makeVote, NOBODY } from '../../../../spec/server/vote.js';
import { zxidToHex } from '../../../../spec/server/zxid.js';
import { ofKind, placeOf } from '../read/entry.js';
import {
  type Attempt,
  beforeDecision,
  gaveUp,
  isObserver,
  openingVotes,
  ownVotes,
  served,
  votesIn,
} from './attempts.js';
import { beginningOf, durationOf, witnessOf } from './beginning.js';
import { checkArguments, type Setting } from './check-command.js';
import { lossOf } from './losses.js';
import type { Election, FailedDecisions } from './report.js';
import { choiceOf, type Episode, type Term, type Verdicts } from './terms.js';

/** `term` is null for an election that has not ended. `outsiders` still look, while its leader leads. */
export function tellElection(
  episodes: readonly Episode[],
  term: Term | null,
  previous: Term | null,
  verdicts: Verdicts,
  setting: Setting,
  outsiders: readonly Episode[],
): Election {
  const electors = term ? electorsOf(episodes, verdicts) : episodes;
  const votes = electors.flatMap((episode) => ballotOf(episode, term));
  // A server that had to look again in mid-sync proposed the new epoch, which was no part of this contest.
  const contest = votes.filter(({ peerEpoch }) => peerEpoch < (term?.epoch ?? Infinity));
  const proposals = [...new Map(contest.map((vote) => [vote.leader, vote])).values()]
    .filter(({ leader }) => leader !== NOBODY)
    .sort((a, b) => compareCandidates(b, a));
  const present = sortIds(
    new Set([...electors.flatMap(idOf), ...votes.flatMap(({ from, leader }) => [from, leader])]),
  );
  const neverServed = outsiders.flatMap(idOf).filter((id) => !episodes.flatMap(idOf).includes(id));
  const joined = term ? membersOf(term).filter((id) => !neverServed.includes(id)) : present;
  const witness = witnessOf(electors);
  const sawItBegin = electors.some(({ last }) => !term || !joinedLate(last, verdicts));
  const began = beginningOf(witness, electors, previous, sawItBegin);
  return {
    began,
    lost: sawItBegin && began.cause !== 'zxid-rollover' ? lossOf([witness, ...electors], previous) : null,
    proposals: proposals.map(({ leader, peerEpoch, zxid }) => ({
      id: leader,
      epoch: peerEpoch,
      zxid: zxidToHex(zxid),
    })),
    established: !!term,
    leader: term?.leader ?? null,
    epoch: term?.epoch ?? null,
    won: sawItBegin ? marginOf(term?.leader, proposals, setting) : null,
    leaderless: sawItBegin ? durationOf(witness) : null,
    failedDecisions: [...episodes, ...outsiders].flatMap((episode) => failuresIn(episode, verdicts)),
    joined,
    absent: serverIds(setting.ensemble).filter((id) => !joined.includes(id)),
    check: sawItBegin ? checkArguments(proposals, present, previous, setting) : null,
  };
}

function idOf({ last }: Episode): ServerId[] {
  return last.server.id === null ? [] : [last.server.id];
}

/** It found a leader that others had elected, and had no say. */
function joinedLate(attempt: Attempt, verdicts: Verdicts): boolean {
  if (attempt.established) return false;
  const verdict = verdicts.get(attempt);
  if (verdict?.result === 'checked' && verdict.outcome.event.how !== 'finalize') return true;
  // A latecomer can also find a quorum in the old votes that waited for it.
  const round = ownVotes(attempt).at(-1)?.round ?? 0;
  return (
    isObserver(attempt) ||
    votesIn(beforeDecision(attempt)).some((vote) => vote.state === 'LEADING' && vote.round >= round)
  );
}

function electorsOf(episodes: readonly Episode[], verdicts: Verdicts): readonly Episode[] {
  const firsts = episodes.filter(({ last }, at) => episodes[at - 1]?.last.server !== last.server);
  const leaders = verdicts.get(episodes[0].last);
  const voted =
    leaders?.result === 'checked' && episodes[0].last.established ? leaders.outcome.event.quorum : [];
  const electors = firsts.filter(
    ({ last }) => voted.includes(Number(last.server.id)) || !joinedLate(last, verdicts),
  );
  return electors.length > 0 ? electors : firsts.slice(0, 1);
}

/** The votes of its last round, which show each candidate's data, and its own first vote. */
function ballotOf({ attempts, last }: Episode, term: Term | null): (Candidate & { from: ServerId })[] {
  const attempt = term ? last : (attempts.findLast(({ start }) => start) ?? last);
  // What an observer is told is not a voter's proposal, but its last decision.
  if (isObserver(attempt)) return [];
  const votes = votesIn(beforeDecision(attempt)).filter(({ state }) => state === 'LOOKING');
  const round = Math.max(...votes.map((vote) => vote.round));
  return [...votes.filter((vote) => vote.round === round), ...openingVotes(attempt).slice(0, 1)];
}

function membersOf({ leader, episodes }: Term): ServerId[] {
  const { established, entries } = episodes[0].last;
  const learners = established ? ofKind(entries, 'learner').map(({ peer }) => peer) : [];
  const followers = episodes
    .flatMap(({ last }) => votesIn(beforeDecision(last)))
    .filter((vote) => vote.leader === leader && vote.state !== 'LOOKING');
  const ids = [leader ?? [], episodes.flatMap(idOf), established?.supporters ?? [], learners].flat();
  return sortIds(new Set([...ids, ...followers.map(({ from }) => from)]));
}

function marginOf(
  leader: ServerId | null | undefined,
  proposals: readonly Candidate[],
  { ruleSet, ensemble }: Setting,
): Election['won'] {
  const quorum = quorumOf(ensemble);
  const winner = proposals.find((proposal) => proposal.leader === leader);
  if (!winner) return null;
  const beats = (a: Candidate, b: Candidate): boolean =>
    ruleSet.rules.totalOrderPredicate(makeVote(a, 0), makeVote(b, 0), quorum);
  const rival = proposals.find((proposal) => proposal !== winner && !beats(proposal, winner));
  const by = rival && basisOf(rival, winner, false, quorum);
  return by && by !== 'same' ? { over: rival.leader, by } : null;
}

function failuresIn({ attempts, last }: Episode, verdicts: Verdicts): FailedDecisions[] {
  const failures = new Map<ServerId | null, FailedDecisions>();
  for (const attempt of attempts) {
    if (!attempt.decision || served(attempt) || (attempt === last && !gaveUp(last))) continue;
    const leader = choiceOf(attempt, verdicts)?.leader ?? null;
    const first = { server: last.server.id, leader, count: 0, ...placeOf(attempt.decision) };
    const failure = failures.get(leader) ?? first;
    failures.set(leader, { ...failure, count: failure.count + 1 });
  }
  return [...failures.values()];
}
