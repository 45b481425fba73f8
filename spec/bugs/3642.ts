import { type Bug, LOSS } from './bug.js';

/**
 * Server 1 gives up with a SNAP in memory alone, and so is next sent an empty DIFF. It stores the new epoch over
 * its old log, crashes, and wins on that epoch.
 */
export const memoryKeepsPartialSnap: Bug = {
  issue: 3642,
  title: 'An interrupted SNAP stays in memory, and never reaches the disk',
  fixedIn: '3.6.3',
  // 3.6.3 itself can also lose history, by ZOOKEEPER-4643.
  release: '3.9.5',
  fault: [
    {
      overrides: (base) => ({
        shutdownSteps: (leaving) => (leaving.interrupted === 'snap' ? [] : base.shutdownSteps(leaving)),
      }),
    },
  ],
  property: 'established-has-history',
  covers: {
    marks: ['partial-snap-kept'],
    properties: LOSS,
    releases: [
      ['3.4.10', '3.4.14'],
      ['3.5.3', '3.5.9'],
      ['3.6.0', '3.6.2'],
    ],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.2', '1.2'], down: [2], crashes: 1, giveUps: 2 },
};
