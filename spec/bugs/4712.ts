import { loggingThreadSurvives } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { type Bug, established, LOSS } from './bug.js';

/**
 * Server 1 applies 1.2, and gives up while that write waits to be logged. Its next session logs 1.3 ahead of the
 * old logging thread, so a crash leaves a hole in its log.
 */
export const queueIsNotDrained: Bug = {
  issue: 4712,
  also: [4541],
  title: "A learner's session ends before its writes are logged",
  fixedIn: '3.9.3',
  release: '3.9.3',
  fault: [layerOf(loggingThreadSurvives)],
  property: 'replicas-agree',
  covers: {
    marks: ['logged-after-session', 'memory-ahead-of-log'],
    properties: LOSS,
    releases: [
      ['3.5.10', '3.5.10'],
      ['3.6.3', '3.9.2'],
    ],
  },
  search: {
    until: 'replicated',
    from: established(['1.1', '1.3', '1.3'], { leader: 3, followers: [1, 2] }),
    crashes: 1,
    giveUps: 1,
  },
};
