import { layerOf } from '../releases/old-rules.js';
import { type Bug, established, OWN_RULES } from './bug.js';

/**
 * The fix of 1732 raises a settled vote's peerEpoch, and an older joiner needs every field to agree. No release
 * had that fix without `bcVote`, so this is 3.4.6 with `bcVote` taken out.
 */
export const raisedVoteShutsOutOldJoiner: Bug = {
  issue: 1805,
  also: [1808, 1817],
  title: 'An old server cannot join an ensemble that is partly upgraded',
  fixedIn: '3.4.6',
  release: '3.4.6',
  fault: [layerOf({ keepsBcVote: () => false })],
  property: 'recovers',
  search: {
    serverRules: ['3.4.5', '3.4.5', OWN_RULES],
    from: established(['1.1', '1.1', '1.1'], { leader: 3, followers: [2] }),
  },
};
