import type { Bug } from './bug.js';

/** A sitting leader never raises its epoch for a latecomer. `known.ts` recognises the cycle. */
export const latecomerRefusesLeader: Bug = {
  issue: 4040,
  title: 'A server that accepted a higher epoch can never join',
  fixedIn: null,
  release: '3.9.5',
  property: 'recovers',
  search: { zxids: ['1.1', '1.1', '1.1'], giveUps: 2 },
};
