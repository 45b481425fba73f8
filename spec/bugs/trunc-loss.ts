import type { Finding } from './bug.js';

/**
 * A follower acknowledges a write, reconnects, and is sent a TRUNC below it. The leader still counts that
 * acknowledgement, so it commits a write that is on no quorum of disks.
 */
export const ackOutlivesTrunc: Finding = {
  name: 'trunc-loss',
  title: 'An acknowledgement outlives a TRUNC, and a committed write is lost',
  fixedIn: null,
  release: '3.9.5',
  property: 'established-has-history',
  covers: {
    marks: ['acked-write-truncated'],
    properties: ['established-has-history', 'replicas-agree'],
    releases: [['3.3.6', 'master']],
  },
  search: {
    // Leaving out the first election makes the search several times smaller. The logs are not empty, because
    // a real TRUNC never removes a log's first entry.
    from: { name: 'an established ensemble', text: 'disk all zxid=1.1\nestablished 3\n' },
    writes: 1,
    // Give-ups alone would do. But the shortest trace then has a leader that gives up without logging its
    // own proposal, which a real one does only by crashing.
    giveUps: 1,
    crashes: 2,
  },
};
