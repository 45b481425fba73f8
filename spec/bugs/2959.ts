import { observersCountForEpoch } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** One leader agrees an epoch with the observer alone, while two voters agree the same one. */
export const observerAgreesEpoch: Bug = {
  issue: 2959,
  title: 'An observer counts towards the quorum for a new epoch',
  fixedIn: '3.4.13',
  release: '3.4.13',
  fault: [layerOf(observersCountForEpoch)],
  property: 'one-leader-per-epoch',
  search: {
    ensemble: { voters: [1, 2, 3], observers: [4] },
    zxids: ['1.1', '1.1', '1.1', '1.1'],
    giveUps: 2,
  },
};
