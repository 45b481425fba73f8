import type { Finding } from './bug.js';

/**
 * Server 1 is lost once its sync has begun, which has cleared the leader's `needOracle`. Only the ping loop sets
 * that again, and a leader that is not established never reaches the loop. `known.ts` recognises the result.
 */
export const survivorNeverAsks: Finding = {
  name: 'oracle-not-asked',
  title: 'The survivor of two voters ignores its grant',
  fixedIn: null,
  release: '3.9.5',
  property: 'recovers',
  covers: { marks: ['oracle-not-asked'], properties: ['recovers'], releases: [['3.8.0', 'master']] },
  search: { ensemble: { voters: [1, 2], observers: [] }, oracle: 'exclusive', zxids: ['1.1', '1.1'] },
};
