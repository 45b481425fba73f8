import type { Property } from '../properties/property.js';
import { diffLoggedLast } from '../releases/old-handshake.js';
import { nothingLoggedAtNewLeader } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { intakeOf } from '../replication/intake.js';
import { isLearner } from '../server/roles.js';
import { type Bug, LOSS } from './bug.js';

/** The fix only queues the DIFF, so a crash can still lose it. That narrower fault is ZOOKEEPER-4646. */
const diffIsQueued: Property = {
  name: 'diff-is-queued',
  kind: 'always',
  claim: 'A follower acknowledges NEWLEADER only once its DIFF is logged, or waits to be',
  when: ({ event }) => event.kind === 'new-leader-ack-sent',
  test: ({ servers }) =>
    servers.filter(isLearner).every((view) => {
      const { stage, tasks, pending, unstored } = intakeOf(view);
      const hasAcked = view.state === 'FOLLOWING' && stage === 'new-leader' && tasks.length === 0;
      return !hasAcked || !pending.some(({ zxid }) => zxid === unstored?.zxid);
    }),
};

/** Only server 3 has 1.2, which is committed when an ack establishes it. */
export const diffWaitsForUpToDate: Bug = {
  issue: 3911,
  title: 'A DIFF is not logged until its leader already serves',
  fixedIn: '3.6.3',
  release: '3.6.3',
  fault: [diffLoggedLast, nothingLoggedAtNewLeader].map(layerOf),
  property: diffIsQueued,
  covers: {
    marks: ['ack-before-history'],
    properties: LOSS,
    releases: [
      ['3.4.10', '3.4.14'],
      ['3.5.3', '3.5.9'],
      ['3.6.0', '3.6.2'],
    ],
  },
  search: { until: 'replicated', zxids: ['1.1', '1.1', '1.2'] },
};
