// Random changes to each rule. None makes up a round or an epoch without end, so every search is finite.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { HISTORY_FIRST } from '../../../spec/handshake/rules.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { proposalVote } from '../../../spec/server/server.js';
import { makeVote } from '../../../spec/server/vote.js';

const YES_OR_NO = { yes: () => true, no: () => false, opposite: (usual) => !usual };
const TALLY_TESTS = (quorumAt) => ({
  ...YES_OR_NO,
  'or all heard': (usual, ...args) => usual || args[0].size === args[quorumAt].voters.length,
  'or a quorum heard': (usual, ...args) => usual || args[quorumAt].contains(args[0].keys()),
  'or two heard': (usual, tally) => usual || tally.size === 2,
  'and not all heard': (usual, ...args) => usual && args[0].size < args[quorumAt].voters.length,
  'and no dissent': (usual, tally) =>
    usual && new Set([...tally.values()].map(({ leader }) => leader)).size < 2,
  'or dissent': (usual, tally) => usual || new Set([...tally.values()].map(({ leader }) => leader)).size > 1,
  'or mixed rounds': (usual, tally) =>
    usual || new Set([...tally.values()].map(({ round }) => round)).size > 1,
});
const COUNTS = {
  ...YES_OR_NO,
  one: (_, ids) => ids.length > 0,
  three: (_, ids) => ids.length > 2,
};
const VOTE_EDITS = {
  'no round': (usual) => usual && { ...usual, round: -1 },
  'no epoch': (usual) => usual && { ...usual, peerEpoch: 0 },
  'no zxid': (usual) => usual && { ...usual, zxid: 0n },
};
const ENTRIES = {
  ...VOTE_EDITS,
  'for the sender': (usual, { from }) => usual && { ...usual, leader: from },
  LEADING: (usual) => usual && { ...usual, state: 'LEADING' },
  LOOKING: (usual) => usual && { ...usual, state: 'LOOKING' },
};
const REPLIES = {
  ...VOTE_EDITS,
  silent: () => null,
  proposal: (usual, _, self) => usual && makeVote(self.proposal, self.round, usual.state),
  'last decision': (usual, _, self) => usual && makeVote(self.currentVote, self.round, usual.state),
  "asker's round": (usual, { round }) => usual && { ...usual, round },
  "asker's vote": (usual, asked) => usual && makeVote(asked, usual.round, usual.state),
  LEADING: (usual) => usual && { ...usual, state: 'LEADING' },
};
const ACCEPTANCE = {
  ...YES_OR_NO,
  'not its own': (usual, { from }, self) => usual && from !== self.id,
  'only for its proposal': (usual, { leader }, self) => usual && leader === self.proposal.leader,
  'only while for itself': (usual, _, self) => usual && self.proposal.leader === self.id,
  'only of its round': (usual, { round }, self) => usual && round === self.round,
};
const ifReportIsHigher = (reaction) => (usual, reporter, leader) =>
  reporter.disk.acceptedEpoch > leader.disk.acceptedEpoch ? reaction : usual;
const own = ({ id, lastZxid, disk }) => ({ leader: id, zxid: lastZxid, peerEpoch: disk.currentEpoch });

/** By rule: other answers, each a function of the usual answer and then the rule's own arguments. */
// biome-ignore format: a table
export const MUTATIONS = {
  totalOrderPredicate: {
    ...YES_OR_NO,
    'higher id': (_, a, b) => a.leader > b.leader,
    'lower id': (_, a, b) => a.leader < b.leader,
    'zxid alone': (_, a, b) => a.zxid > b.zxid,
    'zxid, then lower id': (_, a, b) => a.zxid > b.zxid || (a.zxid === b.zxid && a.leader < b.leader),
    'at first hand': (usual, a) => usual && a.from === a.leader,
  },
  sameVote: { ...YES_OR_NO, leader: (_, a, b) => a.leader === b.leader, zxid: (_, a, b) => a.zxid === b.zxid, 'and state': (usual, a, b) => usual && a.state === b.state },
  termPredicate: TALLY_TESTS(2),
  checkLeader: { ...YES_OR_NO, heard: (_, tally, { leader }) => tally.has(leader) },
  ooePredicate: { ...TALLY_TESTS(4), 'or any settled': (usual, _, settled) => usual || settled.size > 0 },
  joinsInRound: { ...TALLY_TESTS(4), 'or any settled': (usual, _, settled) => usual || settled.size > 0 },
  decidesAtOnce: TALLY_TESTS(3),
  initialVote: {
    'no epoch': VOTE_EDITS['no epoch'],
    'no zxid': VOTE_EDITS['no zxid'],
    'even an observer': (_, self) => own(self),
    'last decision': (_, self) => self.currentVote,
    'first voter': (usual, _, { voters }) => ({ ...usual, leader: voters[0] }),
  },
  acceptsNotification: ACCEPTANCE,
  acceptsLookingVote: ACCEPTANCE,
  proposalInHigherRound: { "sender's": (_, vote) => vote, kept: (_, __, self) => self.proposal, own: (_, __, self) => own(self) },
  clearsTallyInHigherRound: { no: YES_OR_NO.no },
  recvsetEntry: { ...ENTRIES, none: () => null },
  outOfElectionEntry: ENTRIES,
  interruptsWait: { ...YES_OR_NO, 'or a higher round': (usual, { round }, self) => usual || round > self.round },
  decidedVote: { ...VOTE_EDITS, 'for 1': (usual) => ({ ...usual, leader: 1 }) },
  replyToNonVoter: REPLIES,
  replyWhileLooking: { ...REPLIES, 'to any dissent': (usual, { leader }, self) => (leader === self.proposal.leader ? usual : proposalVote(self)) },
  replyWhenDecided: { ...REPLIES, LOOKING: (usual) => usual && { ...usual, state: 'LOOKING' } },
  resendsOnTimeout: { no: YES_OR_NO.no, 'only for itself': (_, self) => self.proposal.leader === self.id },
  keepsDatabase: { opposite: YES_OR_NO.opposite },
  consultsOracle: { opposite: YES_OR_NO.opposite },
  adoptsConfig: { opposite: YES_OR_NO.opposite },

  nextEpoch: {
    'no higher': (_, tentative, { disk }) => Math.max(tentative, disk.acceptedEpoch),
    "leader's": (_, __, ___, leader) => leader.disk.acceptedEpoch + 1,
    "last reporter's": (_, __, { disk }) => disk.currentEpoch + 1,
  },
  countsInHandshake: YES_OR_NO,
  epochQuorum: COUNTS,
  reactToLateReport: { 'steps down': ifReportIsHigher('step-down'), raises: ifReportIsHigher('raise-epoch') },
  answerEpoch: { accepted: () => 'accepted', repeated: () => 'repeated', refused: () => 'refused' },
  checkEpochAck: { counted: () => 'counted', 'not-counted': () => 'not-counted', ahead: () => 'ahead' },
  storesEpochs: { opposite: YES_OR_NO.opposite },
  snapshotsBeforeLeading: { opposite: YES_OR_NO.opposite },
  syncModes: { diff: () => ['diff'], trunc: () => ['trunc'], snap: () => ['snap'] },
  syncPlan: {
    'epoch first': () => ({ ...HISTORY_FIRST, 'store-epoch': [], 'store-history': ['store-epoch'] }),
    'ack first': () => ({ ...HISTORY_FIRST, 'ack-new-leader': [] }),
  },
  appliesDiffWhenLogged: { opposite: YES_OR_NO.opposite },
  newLeaderQuorum: COUNTS,
  updateElectionVote: { ...VOTE_EDITS, kept: (_, vote) => vote },
  servesBeforeEstablished: { yes: YES_OR_NO.yes },
  countsInBroadcast: YES_OR_NO,
  commitQuorum: COUNTS,
  boot: {
    'forgets acceptedEpoch': (usual) => usual && { ...usual, acceptedEpoch: usual.currentEpoch },
    'forgets its log': (usual) => usual && makeDisk(0n, usual.currentEpoch, usual.acceptedEpoch),
    'refuses a new epoch': (usual, disk) => (disk.acceptedEpoch > disk.currentEpoch ? null : usual),
  },
  wipedDisk: { 'no data': () => makeDisk(-1n), 'keeps an epoch': () => makeDisk(0n, 1) },

  sendCapacity: { two: () => 2 },
  repeatsLastMessage: YES_OR_NO,
  callsBackWildcard: { opposite: YES_OR_NO.opposite },
  reactToTimeout: { resend: () => 'resend', both: () => 'both' },
};

/** These say little where every server has them. test/ensemble/reductions/mixes.slow.test.ts has the mixes. */
// biome-ignore format: a table
export const WIRE_MUTATIONS = {
  notificationFormat: { '28': () => '28-bytes', '36': () => '36-bytes', '40': () => '40-bytes' },
  survivesShortNotification: { opposite: YES_OR_NO.opposite },
  keepsBcVote: { opposite: YES_OR_NO.opposite },
  openingFormat: { id: () => 'id', addresses: () => 'addresses' },
  openingReader: { 'id-only': () => 'id-only', 'one-address': () => 'one-address' },
  learnerInfoFormat: { protocol: () => 'protocol' },
};

/** The same, for the rules that only the depth `replicated` calls. */
// biome-ignore format: a table
export const REPLICATION_MUTATIONS = {
  syncChoices: {
    'the last': (usual) => usual.slice(-1),
    'a write short': (usual) => usual.map((choice) => ({ ...choice, writes: choice.writes.slice(1) })),
  },
  diffSetsZxid: { opposite: YES_OR_NO.opposite },
  syncEndsInSnapshot: YES_OR_NO,
  newLeaderTasks: { 'ack first': () => ['ack', 'store-epoch', 'log-committed'], queued: () => ['store-epoch', 'queue-pending', 'ack'] },
  throwsOnBareCommit: { opposite: YES_OR_NO.opposite },
  keepsSyncContinuous: { opposite: YES_OR_NO.opposite },
  shutdownSteps: { none: () => [], rebuild: () => ['rebuild'], reversed: (usual) => usual.toReversed() },
};
const CHANGES = { ...MUTATIONS, ...REPLICATION_MUTATIONS, ...WIRE_MUTATIONS };

/** A mutation as plain data. It applies to one kind of input in `rarity`, which `salt` picks. */
export function mutationsOf(rule) {
  return fc.record(
    {
      rule: fc.constant(rule),
      change: fc.constantFrom(...Object.keys(CHANGES[rule])),
      rarity: fc.constantFrom(1, 1, 1, 2, 3),
      salt: fc.nat(999),
    },
    { noNullPrototype: true },
  );
}

export const anyMutation = fc.constantFrom(...Object.keys(MUTATIONS)).chain(mutationsOf);

export function overridesOf(mutations) {
  return (base) => Object.fromEntries(mutations.map((mutation) => [mutation.rule, mutate(base, mutation)]));
}

function mutate(base, { rule, change, rarity, salt }) {
  const picked = new Map();
  const isPicked = (kind) => {
    if (!picked.has(kind))
      picked.set(
        kind,
        createHash('sha256')
          .update(salt + kind)
          .digest()[0] %
          rarity ===
          0,
      );
    return picked.get(kind);
  };
  return (...args) => {
    const usual = base[rule](...args);
    return rarity === 1 || isPicked(kindOf(args)) ? CHANGES[rule][change](usual, ...args) : usual;
  };
}

/** Ids and states, but no round or epoch: the calm schedule takes a shift of those to change nothing. */
function kindOf(value) {
  if (Array.isArray(value)) return `[${value.map(kindOf)}]`;
  if (value instanceof Map) return `<${[...value].map(([from, vote]) => from + kindOf(vote))}>`;
  if (typeof value === 'string') return value;
  return [value?.id, value?.from, value?.leader, value?.state, value?.proposal?.leader].join('/');
}
