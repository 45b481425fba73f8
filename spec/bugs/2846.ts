import type { Property } from '../properties/property.js';
import { disagreementOf, isServing } from '../properties/replication.js';
import { type Bug, LOSS } from './bug.js';

/** Half of `replicas-agree`. Within the same budget, other bugs leave a server with a write too many. */
const noWriteIsSkipped: Property = {
  name: 'no-write-is-skipped',
  kind: 'always',
  claim: 'A serving server has every committed write up to the zxid that it has applied',
  test: (world) =>
    world.servers.filter(isServing).every((view) => disagreementOf(view, world)?.is !== 'missing'),
};

/** A server gets 1.2 by a SNAP, and logs the next write. It then leads, and makes a DIFF from that log. */
export const logHasHole: Bug = {
  issue: 2846,
  title: 'A DIFF from log files skips the writes that a SNAP brought',
  fixedIn: null,
  release: '3.9.5',
  property: noWriteIsSkipped,
  covers: {
    marks: ['hole-in-log'],
    leadsTo: 'gap-in-sync',
    properties: [...LOSS, 'no-needless-election', noWriteIsSkipped.name],
    releases: [['3.5.0', 'master']],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.1', '1.2'], writes: 1, crashes: 1 },
};
