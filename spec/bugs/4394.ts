import { allLoggedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { type Bug, established } from './bug.js';

/** Server 1 joins during a write. NEWLEADER empties its pending proposals, and the COMMIT comes before UPTODATE. */
export const commitFindsNoProposal: Bug = {
  issue: 4394,
  title: 'A COMMIT between NEWLEADER and UPTODATE throws',
  fixedIn: '3.9.3',
  release: '3.9.3',
  fault: [layerOf(allLoggedAtNewLeader)],
  property: 'no-needless-election',
  covers: {
    marks: ['bare-commit'],
    properties: ['no-needless-election'],
    releases: [
      ['3.5.10', '3.5.10'],
      ['3.6.3', '3.9.2'],
    ],
  },
  search: {
    until: 'replicated',
    from: established(['1.1', '1.1', '1.1'], { leader: 3, followers: [2] }),
    writes: 1,
  },
};
