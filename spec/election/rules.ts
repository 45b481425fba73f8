import { roleOf } from '../server/configuration.js';
import type { ServerId } from '../server/ensemble.js';
import type { Quorum } from '../server/quorum.js';
import { proposalVote, type View } from '../server/server.js';
import {
  type Candidate,
  compareCandidates,
  EMPTY_CANDIDATE,
  makeVote,
  NOBODY,
  type Notification,
  type PeerState,
  type Tally,
  type Vote,
} from '../server/vote.js';
import { NO_DATA } from '../server/zxid.js';

/** The choices that FastLeaderElection makes. Each is a pure function of its arguments. */
export interface ElectionRules {
  /** `totalOrderPredicate`: does the candidate beat the current one? */
  totalOrderPredicate(candidate: Vote, current: Vote, quorum: Quorum): boolean;
  /** `Vote.equals`. */
  sameVote(a: Vote, b: Vote): boolean;
  /** `getVoteTracker` and `hasAllQuorums`, once `termPredicate`: has this vote won the tally? */
  termPredicate(tally: Tally, vote: Vote, quorum: Quorum): boolean;
  /** `checkLeader`: is there evidence that the vote's candidate leads? */
  checkLeader(tally: Tally, vote: Vote, self: View): boolean;
  /** May it follow a settled vote? `tally` is `recvset` in its own round, and then `outofelection`. */
  ooePredicate(tally: Tally, outOfElection: Tally, vote: Vote, self: View, quorum: Quorum): boolean;
  /** `receivedFollowingNotification`: the test for a settled vote of its own round. */
  joinsInRound(recvset: Tally, outOfElection: Tally, vote: Vote, self: View, quorum: Quorum): boolean;
  /** `lookForLeader`: after a LOOKING vote, does it decide for its proposal with no finalize wait? */
  decidesAtOnce(recvset: Tally, proposal: Vote, self: View, quorum: Quorum): boolean;
  /** `getInitId`, `getInitLastLoggedZxid` and `getPeerEpoch`: what it proposes first. */
  initialVote(self: View, quorum: Quorum): Candidate;
  /** `validVoter(n.leader)`: does the loop look at this notification at all? */
  acceptsNotification(notification: Notification, self: View, quorum: Quorum): boolean;
  /** `lookForLeader`: does it count this LOOKING notification? */
  acceptsLookingVote(notification: Notification, self: View, quorum: Quorum): boolean;
  /** `lookForLeader`: what it proposes on joining a higher round. */
  proposalInHigherRound(notification: Notification, self: View, quorum: Quorum): Candidate;
  /** `recvset.clear()`: does joining a higher round empty `recvset`? */
  clearsTallyInHigherRound(self: View): boolean;
  /** `recvset.put`: the entry for a notification of its own round, or null for none. */
  recvsetEntry(notification: Notification): Vote | null;
  /** `outofelection.put`: the entry for a settled notification, which is also the vote then tested. */
  outOfElectionEntry(notification: Notification): Vote;
  /** The finalize wait in `lookForLeader`: does this notification end it? */
  interruptsWait(notification: Notification, self: View, quorum: Quorum): boolean;
  /** `endVote`: what it keeps of the vote that it decided for. */
  decidedVote(vote: Vote): Vote;
  /** `WorkerReceiver.run`: the answer to an observer or a stranger, or null for none. */
  replyToNonVoter(notification: Notification, self: View): Vote | null;
  /** `WorkerReceiver.run`: a LOOKING server's answer to a voter. */
  replyWhileLooking(notification: Notification, self: View): Vote | null;
  /** `WorkerReceiver.run`: a decided server's answer to a voter. */
  replyWhenDecided(notification: Notification, self: View): Vote | null;
  /** `lookForLeader`, when the poll times out: does it send its proposal again? */
  resendsOnTimeout(self: View): boolean;
  /** `ZooKeeperServer.shutdown`: does its last zxid outlive a session, or is it read from disk again? */
  keepsDatabase(): boolean;
  /** `QuorumOracleMaj`: does it heed an oracle, if one is configured? */
  consultsOracle(): boolean;
  /** `WorkerReceiver.run`: does it take a newer configuration from a notification? */
  adoptsConfig(self: View): boolean;
}

/** Today's rules. They call each other through `rules`, the finished set, so that overrides bind late. */
export function electionRules(rules: ElectionRules): ElectionRules {
  return {
    totalOrderPredicate: (candidate, current, quorum) =>
      quorum.weight(candidate.leader) !== 0 && compareCandidates(candidate, current) > 0,

    sameVote(a, b) {
      if (a.leader !== b.leader) return false;
      if (a.state === 'LOOKING' || b.state === 'LOOKING') {
        return a.zxid === b.zxid && a.round === b.round && a.peerEpoch === b.peerEpoch;
      }
      return a.version > 0 !== b.version > 0 || a.peerEpoch === b.peerEpoch;
    },

    termPredicate: (tally, vote, quorum) => quorum.contains(agreeing(tally, vote, rules)),

    checkLeader: (tally, vote, self) =>
      vote.leader === self.id ? vote.round === self.round : tally.get(vote.leader)?.state === 'LEADING',

    ooePredicate: (tally, _outOfElection, vote, self, quorum) =>
      rules.termPredicate(tally, vote, quorum) && rules.checkLeader(tally, vote, self),

    joinsInRound: (recvset, outOfElection, vote, self, quorum) =>
      rules.ooePredicate(recvset, outOfElection, vote, self, quorum),

    decidesAtOnce: () => false,

    initialVote(self, quorum) {
      const role = roleOf(self, quorum);
      if (role === 'observer') return EMPTY_CANDIDATE;
      const leader = role === 'voter' ? self.id : NOBODY;
      return { leader, zxid: self.lastZxid, peerEpoch: self.disk.currentEpoch };
    },

    acceptsNotification: (notification, _self, quorum) => quorum.voters.includes(notification.leader),

    acceptsLookingVote: (notification, self, quorum) =>
      notification.zxid !== NO_DATA && rules.initialVote(self, quorum).zxid !== NO_DATA,

    proposalInHigherRound(notification, self, quorum) {
      const own = makeVote(rules.initialVote(self, quorum), notification.round);
      return rules.totalOrderPredicate(notification, own, quorum) ? notification : own;
    },

    clearsTallyInHigherRound: () => true,

    recvsetEntry: (notification) => makeVote(notification, notification.round, notification.state),

    outOfElectionEntry: (notification) => notification,

    interruptsWait: (notification, self, quorum) =>
      rules.totalOrderPredicate(notification, proposalVote(self), quorum),

    decidedVote: (vote) => makeVote(vote, vote.round),

    replyToNonVoter: (_notification, self) => makeVote(self.currentVote, self.round, self.state as PeerState),

    replyWhileLooking: (notification, self) =>
      notification.state === 'LOOKING' && notification.round < self.round ? proposalVote(self) : null,

    replyWhenDecided: (notification, self) =>
      notification.state === 'LOOKING'
        ? makeVote(self.currentVote, self.currentVote.round, self.state as PeerState)
        : null,

    resendsOnTimeout: () => true,

    keepsDatabase: () => true,

    consultsOracle: () => true,

    adoptsConfig: (self) => self.state === 'LOOKING',
  };
}

/** The senders whose entry equals the vote. */
export function agreeing(tally: Tally, vote: Vote, rules: Pick<ElectionRules, 'sameVote'>): ServerId[] {
  const senders: ServerId[] = [];
  for (const [from, entry] of tally) if (rules.sameVote(vote, entry)) senders.push(from);
  return senders;
}
