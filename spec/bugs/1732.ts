import { decisionLosesRound, repliesWithOwnRound, strictEquality } from '../releases/old-election.js';
import { voteNeverRefreshed } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** A follower that decided in an earlier round than its leader gives a vote that never matches the leader's. */
export const ensembleCannotBeJoined: Bug = {
  issue: 1732,
  title: 'A server cannot join an ensemble whose votes differ in round',
  fixedIn: '3.4.6',
  release: '3.4.6',
  fault: [strictEquality, decisionLosesRound, repliesWithOwnRound, voteNeverRefreshed].map(layerOf),
  property: 'recovers',
  search: { zxids: ['1.1', '1.1', '1.1'], giveUps: 1 },
};
