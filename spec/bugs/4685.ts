import { queuedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** Server 2's logging thread acknowledges 1.2 first. Server 1 is down, so the leader has no other way to a quorum. */
export const writeAckComesFirst: Bug = {
  issue: 4685,
  title: "A write's ack overtakes that of NEWLEADER, and the leader times out",
  fixedIn: '3.8.5',
  release: '3.8.5',
  fault: [layerOf(queuedAtNewLeader)],
  property: 'no-needless-election',
  covers: {
    marks: ['new-leader-ack-misread'],
    properties: ['no-needless-election'],
    releases: [
      ['3.5.10', '3.5.10'],
      ['3.6.3', '3.8.4'],
      ['3.9.0', '3.9.1'],
    ],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.1', '1.2'], down: [1] },
};
