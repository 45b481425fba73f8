import { makeDisk } from '../server/disk.js';
import { NO_DATA } from '../server/zxid.js';
import type { Bug } from './bug.js';

/** The fix is opt-in (`zookeeper.db.autocreate=false`), so the fault is still every release's default. */
export const emptyServerVotes: Bug = {
  issue: 261,
  title: 'A server that lost its disk helps to elect a stale leader',
  fixedIn: '3.6.0',
  release: '3.6.0',
  fix: [{ overrides: () => ({ wipedDisk: () => makeDisk(NO_DATA) }) }],
  property: 'established-has-history',
  covers: {
    marks: ['disk-wiped'],
    properties: [
      'elected-has-history',
      'established-has-history',
      'one-leader-per-epoch',
      'history-survives',
      'replicas-agree',
    ],
    releases: [['3.3.6', 'master']],
  },
  search: { zxids: ['1.2', '1.1', '1.2'], down: [3], wipes: 1 },
};
