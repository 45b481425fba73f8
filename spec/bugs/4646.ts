import { diffLoggedInBackground } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** Only server 3 has 1.2, which is committed when an ack establishes it. The server that acked then crashes. */
export const ackOutrunsHistory: Bug = {
  issue: 4646,
  title: 'A follower acknowledges a history that is not yet on its disk',
  fixedIn: '3.8.5',
  release: '3.8.5',
  fault: [layerOf(diffLoggedInBackground)],
  property: 'established-has-history',
  search: { zxids: ['1.1', '1.1', '1.2'], crashes: 1 },
};
