import { diffRaisesZxid } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { type Bug, LOSS } from './bug.js';

/** Server 1 gives up after the first packet of its DIFF. It then reports 1.2, so it is never sent that write. */
export const zxidOutrunsDiff: Bug = {
  issue: 2355,
  title: 'An interrupted DIFF leaves a zxid without its writes',
  fixedIn: '3.4.11',
  release: '3.4.11',
  fault: [layerOf(diffRaisesZxid)],
  property: 'replicas-agree',
  covers: {
    marks: ['partial-diff-kept'],
    properties: LOSS,
    releases: [
      ['3.4.7', '3.4.10'],
      ['3.5.1', '3.5.3'],
    ],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.2', '1.2'], down: [2], giveUps: 1 },
};
