import { leadsWithoutSnapshot } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/**
 * Server 3 begins to lead, and so snapshots 1.2, which nobody else has. The TRUNC of the next leader cuts only
 * its log. Only the 3.4 line has the fix. On later lines the fault is open, as ZOOKEEPER-1549.
 */
export const snapshotOutlivesTrunc: Bug = {
  issue: 1558,
  also: [1549],
  title: 'A snapshot keeps an uncommitted write through a TRUNC',
  fixedIn: '3.4.6',
  release: '3.4.5',
  fix: [layerOf(leadsWithoutSnapshot)],
  property: 'replicas-agree',
  covers: {
    marks: ['snapshot-above-trunc'],
    properties: ['established-has-history', 'replicas-agree'],
    releases: [
      ['3.4.0', '3.4.5'],
      ['3.5.0', 'master'],
    ],
    issue: 1549,
  },
  search: { until: 'replicated', zxids: ['1.1', '1.1', '1.2'], giveUps: 1 },
};
