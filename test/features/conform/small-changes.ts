import { makeVote, NOBODY } from '../../../spec/server/vote.js';

/** For each rule that the class holds, a slip that someone could make in reading it. */
export const SMALL_CHANGES = {
  totalOrderPredicate: (base) => (a, b, quorum) =>
    base.totalOrderPredicate(
      { ...a, peerEpoch: 0 },
      { ...b, peerEpoch: b.leader === NOBODY ? NOBODY : 0 },
      quorum,
    ),
  sameVote: (base) => (a, b) => base.sameVote(a, b) && a.peerEpoch === b.peerEpoch,
  termPredicate: (base) => (tally, vote, quorum) =>
    base.termPredicate(tally, vote, quorum) || tally.size === quorum.voters.length,
  checkLeader: (base) => (tally, vote, self) =>
    vote.leader === self.id || base.checkLeader(tally, vote, self),
  ooePredicate: (_base, rules) => (tally, outOfElection, vote, self, quorum) =>
    rules.termPredicate(tally, vote, quorum) && rules.checkLeader(outOfElection, vote, self),
  joinsInRound: (base) => (recvset, outOfElection, vote, self, quorum) =>
    vote.state === 'LEADING' && base.joinsInRound(recvset, outOfElection, vote, self, quorum),
  decidesAtOnce: (_base, rules) => (recvset, proposal, _self, quorum) =>
    recvset.size === quorum.voters.length && rules.termPredicate(recvset, proposal, quorum),
  initialVote: (base) => (self, quorum) =>
    base.initialVote({ ...self, disk: { ...self.disk, currentEpoch: self.disk.acceptedEpoch } }, quorum),
  acceptsNotification: () => () => true,
  acceptsLookingVote: () => (n) => n.zxid !== -1n,
  proposalInHigherRound: (_base, rules) => (n, self, quorum) =>
    rules.totalOrderPredicate(n, makeVote(self.proposal, n.round), quorum) ? n : self.proposal,
  clearsTallyInHigherRound: () => () => false,
  // Settled entries then no longer match on id alone, which shows only once votes are refreshed after a sync.
  recvsetEntry: () => (n) => n,
  outOfElectionEntry: () => (n) => makeVote(n, n.round),
  interruptsWait: (base) => (n, self, quorum) =>
    n.round >= self.round && base.interruptsWait(n, self, quorum),
  decidedVote: () => (vote) => makeVote(vote, -1),
  replyToNonVoter: (base) => (n, self) =>
    self.state === 'LOOKING' ? makeVote(self.proposal, self.round) : base.replyToNonVoter(n, self),
  replyWhileLooking: () => (n, self) => (n.round < self.round ? makeVote(self.proposal, self.round) : null),
  replyWhenDecided: (base) => (n, self) => (n.from === self.id ? null : base.replyWhenDecided(n, self)),
  resendsOnTimeout: () => (self) => self.round < 2,
  reactToTimeout: () => () => 'both',
  consultsOracle: () => () => false,
  adoptsConfig: () => () => true,
  updateElectionVote: () => (vote) => vote,
};
