// What the election did before each of its changes. `history.ts` says which releases have which.
import type { ElectionRules } from '../election/rules.js';
import { compareCandidates, EMPTY_CANDIDATE, makeVote, type PeerState } from '../server/vote.js';
import { NO_DATA } from '../server/zxid.js';
import type { Overrides } from './rule-set.js';

type Old = Partial<ElectionRules>;

/** A notification has no peerEpoch. The model's have the field, so it is 0 and is never compared. */
export const votesWithoutEpochs: Old = {
  initialVote: (self, quorum) =>
    quorum.voters.includes(self.id)
      ? { leader: self.id, zxid: self.lastZxid, peerEpoch: 0 }
      : EMPTY_CANDIDATE,
  totalOrderPredicate: (candidate, current, quorum) =>
    quorum.weight(candidate.leader) !== 0 &&
    compareCandidates({ ...candidate, peerEpoch: 0 }, { ...current, peerEpoch: 0 }) > 0,
  sameVote: (a, b) => a.leader === b.leader && a.zxid === b.zxid && a.round === b.round,
};

/** Hearing from every voter ends the election, agreed or not, and one LEADING vote is enough to follow. */
export const shortcuts: Overrides = (base) => ({
  decidesAtOnce: (recvset, proposal, _self, quorum) =>
    recvset.size === quorum.voters.length && quorum.weight(proposal.leader) !== 0,
  joinsInRound: (recvset, outOfElection, vote, self, quorum) =>
    vote.state === 'LEADING' || base.joinsInRound(recvset, outOfElection, vote, self, quorum),
});

/** A misplaced bracket: between equal zxids the higher id wins, whatever the epochs. */
export const idIgnoresEpoch: Old = {
  totalOrderPredicate: (candidate, current, quorum) =>
    quorum.weight(candidate.leader) !== 0 &&
    (compareCandidates(candidate, current) > 0 ||
      (candidate.zxid === current.zxid && candidate.leader > current.leader)),
};

export const leadsInAnyRound: Old = {
  checkLeader: (tally, vote, self) => vote.leader === self.id || tally.get(vote.leader)?.state === 'LEADING',
};

export const strictEquality: Old = {
  sameVote: (a, b) => a.round === b.round && compareCandidates(a, b) === 0,
};

export const decisionLosesRound: Old = {
  decidedVote: (vote) => makeVote(vote, -1),
};

export const repliesWithOwnRound: Old = {
  replyWhenDecided: (notification, self) =>
    notification.state === 'LOOKING' ? makeVote(self.currentVote, self.round, self.state as PeerState) : null,
};

/** `IGNOREVALUE` in place of the zxid and the round. */
export const blanksOutOfElection: Old = {
  outOfElectionEntry: ({ leader, peerEpoch, state }) =>
    makeVote({ leader, zxid: NO_DATA, peerEpoch }, -1, state),
};

export const anyCandidate: Old = {
  acceptsNotification: () => true,
};

/** `recvset` has no states, so the leader's own word is looked for in `outofelection`. */
export const leaderOnlyOutOfElection: Overrides = (_base, rules) => ({
  recvsetEntry: (notification) => makeVote(notification, notification.round),
  ooePredicate: (tally, outOfElection, vote, self, quorum) =>
    rules.termPredicate(tally, vote, quorum) && rules.checkLeader(outOfElection, vote, self),
});

export const votesWithNoData: Old = {
  acceptsLookingVote: () => true,
};

export const reloadsDatabase: Old = {
  keepsDatabase: () => false,
};

export const noOracle: Old = {
  consultsOracle: () => false,
};

export const adoptsConfigWhenDecided: Old = {
  adoptsConfig: () => true,
};
