import { blanksOutOfElection, decisionLosesRound, strictEquality } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import { type Bug, established, OWN_RULES } from './bug.js';

/**
 * Server 2 lacks the fix of 1732, so it keeps the old peerEpoch while its leader raises it. It stands for a
 * build from between releases: 3.5 can parse the notifications of no release of 3.4 that lacks that fix.
 */
export const peerEpochsSplit: Bug = {
  issue: 1818,
  title: 'A server cannot join peers of which only some raise their epoch',
  fixedIn: '3.5.5',
  release: '3.5.5',
  fault: [strictEquality, decisionLosesRound, blanksOutOfElection].map(layerOf),
  property: 'recovers',
  search: {
    serverRules: [OWN_RULES, 'ZOOKEEPER-1732', OWN_RULES],
    from: established(['1.1', '1.1', '1.1'], { leader: 3, followers: [2] }),
  },
};
