import { diffLoggedInBackground } from '../releases/old-handshake.js';
import { queuedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** Server 1 crashes with the new currentEpoch and its old log, and then wins on that epoch. */
export const epochOutrunsHistory: Bug = {
  issue: 4643,
  also: [4785],
  title: 'currentEpoch reaches the disk before the history does',
  fixedIn: '3.8.5',
  release: '3.8.5',
  fault: [diffLoggedInBackground, queuedAtNewLeader].map(layerOf),
  property: 'established-has-history',
  covers: {
    marks: ['epoch-before-history'],
    properties: ['elected-has-history', 'established-has-history', 'replicas-agree'],
    releases: [
      ['3.4.10', '3.4.14'],
      ['3.5.3', '3.8.4'],
      ['3.9.0', '3.9.1'],
    ],
  },
  search: { zxids: ['1.1', '1.2', '1.2'], crashes: 1 },
};
