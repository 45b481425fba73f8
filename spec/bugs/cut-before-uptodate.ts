import { diffAppliedLast } from '../releases/old-handshake.js';
import { allLoggedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { type Finding, LOSS } from './bug.js';

/**
 * Server 1 logs its DIFF and stores the new epoch, and gives up before UPTODATE has put that DIFF in memory. It
 * votes with the new epoch and its old zxid, and wins on the epoch.
 */
export const voteOmitsLoggedDiff: Finding = {
  name: 'cut-before-uptodate',
  title: 'A follower that is cut off before UPTODATE leads without its DIFF',
  fixedIn: '3.9.3',
  release: '3.9.3',
  fault: [diffAppliedLast, allLoggedAtNewLeader].map(layerOf),
  property: 'established-has-history',
  covers: {
    marks: ['memory-behind-log'],
    properties: LOSS,
    releases: [
      ['3.5.10', '3.5.10'],
      ['3.6.3', '3.9.2'],
    ],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.2', '1.2'], giveUps: 1 },
};
