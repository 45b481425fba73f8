import type { Bug } from './bug.js';

/**
 * Server 3 once fixed epoch 2, and its offer reached nobody. If that happens again, it is above the epoch
 * that the others establish, and a sitting leader never raises its epoch. `known.ts` recognises the cycle.
 */
export const latecomerRefusesLeader: Bug = {
  issue: 4040,
  title: 'A server that accepted a higher epoch can never join',
  fixedIn: null,
  release: '3.9.5',
  property: 'recovers',
  covers: {
    marks: ['epoch-refused-for-ever'],
    properties: ['recovers'],
    releases: [['3.4.0', 'master']],
  },
  search: { zxids: ['1.1', '1.1', '1.1'], acceptedEpochs: [1, 1, 2], giveUps: 1 },
};
