import { neverFastForwarded } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { type Bug, established, LOSS } from './bug.js';

/** Server 1 acknowledges a write, and gives up before its COMMIT. Its vote then loses to one without the write. */
export const voteOmitsLoggedWrite: Bug = {
  issue: 2845,
  title: 'A vote leaves out a write that is logged and not applied',
  fixedIn: '3.4.12',
  release: '3.4.12',
  fault: [layerOf(neverFastForwarded)],
  property: 'established-has-history',
  covers: {
    marks: ['not-fast-forwarded'],
    properties: LOSS,
    releases: [
      ['3.4.10', '3.4.11'],
      ['3.5.3', '3.5.3'],
    ],
  },
  search: {
    until: 'replicated',
    from: established(['1.1', '1.1', '1.1'], { leader: 3, followers: [1] }),
    writes: 1,
    giveUps: 1,
  },
};
