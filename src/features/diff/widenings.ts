// The wider bounds that a diff tries when the first show no difference.
import { CONNECTION_RULE_NAMES } from '../../../spec/connections/rules.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { REPLICATION_RULE_NAMES } from '../../../spec/replication/rules.js';
import { type Bounds, type Voters, WITH_OBSERVER, WITH_ORACLE, WITH_WEIGHTS } from './bounds.js';

export interface Widening {
  readonly name: string;
  /** It is tried only if the user has left all of these open. */
  readonly widens: Bounds;
  /** Set where they are open too, mostly so that the step can finish. */
  readonly beside: Bounds;
  /** It comes early if one of these rules is changed. */
  readonly bearsOn: readonly (RuleName | (string & {}))[];
  /** It is left out unless one of them is. */
  readonly isSpecial?: true;
}

/** A rule may read anything that it is given, so every step but the special ones is tried for every rule. */
export function wideningsFor(voters: Voters): Widening[] {
  const [equal, rising] = [voters.all('1.1'), voters.risingZxids];
  return [
    {
      // The last voter has a write that nobody else got.
      name: 'unequal epochs',
      widens: { epochs: voters.unequalEpochs },
      beside: { zxids: voters.allButLast('1.1', '1.2') },
      bearsOn: [
        'totalOrderPredicate',
        'sameVote',
        'initialVote',
        'checkEpochAck',
        'updateElectionVote',
        'boot',
      ],
    },
    {
      name: 'an accepted epoch ahead',
      widens: { acceptedEpochs: voters.acceptedEpochsAhead },
      beside: { zxids: equal },
      bearsOn: ['nextEpoch', 'reactToLateReport', 'answerEpoch', 'checkEpochAck', 'boot'],
    },
    {
      name: 'a write',
      widens: { writes: 1 },
      beside: { zxids: equal },
      bearsOn: ['commitQuorum', 'countsInBroadcast', 'servesBeforeEstablished', 'syncModes', 'keepsDatabase'],
    },
    {
      name: 'a crash',
      widens: { crashes: 1 },
      beside: { zxids: rising, giveUps: 0 },
      bearsOn: ['boot', 'storesEpochs', 'syncPlan', 'snapshotsBeforeLeading', 'appliesDiffWhenLogged'],
    },
    {
      name: 'an observer',
      widens: { ensemble: WITH_OBSERVER },
      beside: { zxids: equal, giveUps: 0 },
      bearsOn: ['replyToNonVoter', 'initialVote', 'countsInHandshake', 'countsInBroadcast', 'syncPlan'],
    },
    {
      name: 'weights',
      widens: { ensemble: WITH_WEIGHTS },
      beside: { zxids: equal },
      bearsOn: ['totalOrderPredicate', 'termPredicate', 'epochQuorum', 'newLeaderQuorum', 'commitQuorum'],
    },
    {
      name: 'the finer sync',
      widens: { until: 'replicated' },
      beside: { zxids: rising },
      bearsOn: REPLICATION_RULE_NAMES,
    },
    {
      name: 'tcp',
      widens: { network: 'tcp' },
      beside: { connectionFaults: 1, crashes: 1 },
      bearsOn: [...CONNECTION_RULE_NAMES, 'resendsOnTimeout'],
    },
    {
      name: 'two give-ups',
      widens: { giveUps: 2 },
      beside: { zxids: equal },
      bearsOn: ['checkLeader', 'ooePredicate', 'proposalInHigherRound', 'replyWhileLooking', 'answerEpoch'],
    },
    {
      name: 'wildcard addresses',
      widens: { wildcardAddresses: true },
      beside: { network: 'tcp' },
      bearsOn: ['callsBackWildcard'],
      isSpecial: true,
    },
    {
      name: 'a lost disk',
      widens: { wipes: 1 },
      beside: { zxids: rising, giveUps: 0 },
      bearsOn: ['wipedDisk'],
      isSpecial: true,
    },
    {
      name: 'an oracle',
      widens: { ensemble: WITH_ORACLE },
      beside: {},
      bearsOn: ['consultsOracle'],
      isSpecial: true,
    },
  ];
}
