import type { RuleName } from './rule-set.js';
import { isWithin, RELEASES } from './versions.js';

/** From each release on, the method that holds the rule. Before the first, or at null, there is none. */
type Homes = Readonly<Record<string, string | null>>;

const always = (method: string): Homes => ({ '3.3.6': method });
const LOOP = 'FastLeaderElection.lookForLeader';
const SETTLED: Homes = { '3.3.6': LOOP, '3.8.0': 'FastLeaderElection.receivedFollowingNotification' };
const RECEIVER = always('WorkerReceiver.run');
const VALID_VOTER = 'FastLeaderElection.validVoter';
const NEW_LEADER = 'Leader.waitForNewLeaderAck';
const START = 'QuorumCnxManager.startConnection';
const PARTICIPANT = 'Leader.isParticipant';

// biome-ignore format: a table
const RULES: Readonly<Record<RuleName, readonly [decides: string, homes: Homes]>> = {
  totalOrderPredicate: ['which vote wins', always('FastLeaderElection.totalOrderPredicate')],
  sameVote: ['whether two votes agree', always('Vote.equals')],
  termPredicate: ['whether a vote has a quorum', { '3.3.6': 'FastLeaderElection.termPredicate', '3.6.0': 'FastLeaderElection.getVoteTracker' }],
  checkLeader: ['whether a candidate really leads', always('FastLeaderElection.checkLeader')],
  ooePredicate: ['whether to follow a settled vote', { ...SETTLED, '3.4.6': 'FastLeaderElection.ooePredicate', '3.5.0': LOOP }],
  joinsInRound: ['the same, in its own round', SETTLED],
  decidesAtOnce: ['whether to skip the finalize wait', { '3.3.6': LOOP, '3.4.0': null }],
  initialVote: ['what it proposes first', always('FastLeaderElection.getInitId')],
  acceptsNotification: ['which notifications it reads', { '3.3.6': LOOP, '3.4.13': VALID_VOTER, '3.5.0': LOOP, '3.5.4': VALID_VOTER }],
  acceptsLookingVote: ['which LOOKING votes it counts', always(LOOP)],
  proposalInHigherRound: ['its proposal in a higher round', always(LOOP)],
  clearsTallyInHigherRound: ['whether a higher round empties recvset', always(LOOP)],
  recvsetEntry: ['what recvset records', always(LOOP)],
  outOfElectionEntry: ['what outofelection records', SETTLED],
  interruptsWait: ['what ends the finalize wait', always(LOOP)],
  decidedVote: ['what it keeps of its decision', always(LOOP)],
  replyToNonVoter: ['its answer to an observer', RECEIVER],
  replyWhileLooking: ['its answer while LOOKING', RECEIVER],
  replyWhenDecided: ['its answer once decided', RECEIVER],
  resendsOnTimeout: ['whether silence makes it resend', always(LOOP)],
  keepsDatabase: ['whether its data outlives a session', always('ZooKeeperServer.shutdown')],
  consultsOracle: ['whether it heeds an oracle', { '3.8.0': 'FastLeaderElection.receivedLeadingNotification' }],
  adoptsConfig: ['when it takes a newer configuration', { '3.5.0': 'WorkerReceiver.run' }],

  snapshotsBeforeLeading: ['whether a new leader takes a snapshot', always('ZooKeeperServer.loadData')],
  nextEpoch: ['the new epoch', { '3.3.6': 'Leader.lead', '3.4.0': 'Leader.getEpochToPropose' }],
  countsInHandshake: ['who counts in the handshake', { '3.3.6': 'Leader.processAck', '3.4.6': NEW_LEADER, '3.4.13': PARTICIPANT, '3.5.0': NEW_LEADER, '3.5.4': PARTICIPANT }],
  epochQuorum: ['when the epoch is agreed', { '3.4.0': 'Leader.getEpochToPropose' }],
  reactToLateReport: ['what a sitting leader does on a report', { '3.4.0': 'Leader.getEpochToPropose' }],
  answerEpoch: ["a learner's answer to the epoch", { '3.3.6': 'Follower.followLeader', '3.4.0': 'Learner.registerWithLeader' }],
  checkEpochAck: ['what the leader makes of the answer', { '3.4.0': 'Leader.waitForEpochAck' }],
  storesEpochs: ['whether epochs go to disk', { '3.4.0': 'QuorumPeer.setCurrentEpoch' }],
  syncModes: ['whether to send DIFF, TRUNC or SNAP', { '3.3.6': 'LearnerHandler.run', '3.5.0': 'LearnerHandler.syncFollower' }],
  syncPlan: ["the order of a learner's sync", always('Learner.syncWithLeader')],
  appliesDiffWhenLogged: ['when a DIFF reaches memory', always('Learner.syncWithLeader')],
  syncChoices: ['what a leader sends to begin a sync', { '3.3.6': 'LearnerHandler.run', '3.5.0': 'LearnerHandler.syncFollower' }],
  diffSetsZxid: ["whether a DIFF's first packet sets the zxid", always('Learner.syncWithLeader')],
  syncEndsInSnapshot: ['whether a sync is stored as a snapshot', always('Learner.syncWithLeader')],
  newLeaderTasks: ['what a learner does at NEWLEADER', always('Learner.syncWithLeader')],
  throwsOnBareCommit: ['whether a COMMIT with nothing pending throws', always('Learner.syncWithLeader')],
  keepsSyncContinuous: ['whether a sync fills the committedLog', always('Learner.syncWithLeader')],
  shutdownSteps: ['what the end of a session does to memory', always('ZooKeeperServer.shutdown')],
  newLeaderQuorum: ['when a leader is established', { '3.3.6': 'Leader.processAck', '3.4.6': NEW_LEADER }],
  updateElectionVote: ['the decided vote after a sync', { '3.4.6': 'QuorumPeer.updateElectionVote' }],
  servesBeforeEstablished: ['whether a leader writes early', always('Leader.lead')],
  countsInBroadcast: ['who counts towards a commit', { '3.3.6': 'Leader.processAck', '3.5.0': 'SyncedLearnerTracker.addAck' }],
  commitQuorum: ['when a write is committed', { '3.3.6': 'Leader.processAck', '3.5.0': 'Leader.tryToCommit' }],
  boot: ['which disks it starts with', { '3.3.6': 'QuorumPeer.start', '3.4.0': 'QuorumPeer.loadDataBase' }],
  wipedDisk: ['what a lost disk looks like', always('FileTxnSnapLog.restore')],

  sendCapacity: ['how many messages wait for a peer', always('QuorumCnxManager.toSend')],
  repeatsLastMessage: ['whether a new connection repeats', always('SendWorker.run')],
  reactToTimeout: ['whether a timeout resends or dials', always(LOOP)],
  callsBackWildcard: ['whether it calls back 0.0.0.0', { '3.5.0': 'QuorumCnxManager.receiveConnection', '3.5.1': 'InitialMessage.parse' }],

  notificationFormat: ['the bytes of a notification', { '3.3.6': 'WorkerSender.process', '3.4.6': 'FastLeaderElection.buildMsg' }],
  survivesShortNotification: ['whether it outlives a short one', RECEIVER],
  keepsBcVote: ['whether old peers get the vote as elected', { '3.4.6': 'QuorumPeer.getBCVote', '3.5.0': null }],
  openingFormat: ['how it opens a connection', { '3.3.6': 'QuorumCnxManager.initiateConnection', '3.4.10': START, '3.5.0': 'QuorumCnxManager.initiateConnection', '3.5.4': START }],
  openingReader: ['which openings it can read', { '3.3.6': 'QuorumCnxManager.receiveConnection', '3.4.10': 'QuorumCnxManager.handleConnection', '3.5.0': 'QuorumCnxManager.receiveConnection', '3.5.1': 'InitialMessage.parse' }],
  learnerInfoFormat: ['what FOLLOWERINFO holds', always('Learner.registerWithLeader')],
};

export function purposeOf(rule: RuleName): string {
  return RULES[rule][0];
}

/** Null if the release has no code for this rule. */
export function javaMethodOf(rule: RuleName, release: string): string | null {
  const homes = RULES[rule][1];
  const since = RELEASES.findLast((first) => first in homes && isWithin(release, [[first, 'master']]));
  return since === undefined ? null : homes[since];
}
