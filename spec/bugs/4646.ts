import { diffLoggedInBackground } from '../releases/old-handshake.js';
import { queuedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** Only server 3 has 1.2, which is committed when an ack establishes it. The server that acked then crashes. */
export const ackOutrunsHistory: Bug = {
  issue: 4646,
  title: 'A follower acknowledges a history that is not yet on its disk',
  fixedIn: '3.8.5',
  release: '3.8.5',
  fault: [diffLoggedInBackground, queuedAtNewLeader].map(layerOf),
  property: 'established-has-history',
  covers: {
    marks: ['ack-before-history'],
    properties: ['elected-has-history', 'established-has-history', 'replicas-agree'],
    releases: [
      ['3.5.10', '3.5.10'],
      ['3.6.3', '3.8.4'],
      ['3.9.0', '3.9.1'],
    ],
  },
  search: { zxids: ['1.1', '1.1', '1.2'], crashes: 1 },
};
