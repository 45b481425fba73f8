import type { Property } from '../properties/property.js';
import { syncSkipsCommittedLog } from '../releases/old-replication.js';
import { layerOf } from '../releases/old-rules.js';
import { hasEntry, memoryOf } from '../replication/database.js';
import { type Bug, established, LOSS } from './bug.js';

/** `replicas-agree` fails once this server leads and syncs a stale one, but by then other bugs break it too. */
const committedLogIsWhole: Property = {
  name: 'committed-log-is-whole',
  kind: 'always',
  claim: 'A committedLog has every applied write between its first entry and its last',
  test: ({ servers }) =>
    servers.map(memoryOf).every(({ writes, committedLog }) => {
      const isInside = (zxid: bigint): boolean =>
        committedLog.some((entry) => entry.zxid < zxid) && committedLog.some((entry) => entry.zxid > zxid);
      return writes.every((write) => !isInside(write.zxid) || hasEntry(committedLog, write));
    }),
};

/** Server 1 applies 1.2 in its sync, and 1.3 once it serves. Only the second joins its committedLog. */
export const committedLogHasHole: Bug = {
  issue: 4925,
  title: "A DIFF's writes leave a hole in the committedLog",
  fixedIn: '3.9.4',
  release: '3.9.4',
  fault: [layerOf(syncSkipsCommittedLog)],
  property: committedLogIsWhole,
  covers: {
    marks: ['hole-in-committed-log'],
    properties: LOSS,
    releases: [['3.9.3', '3.9.3']],
  },
  search: {
    until: 'replicated',
    from: established(['1.1', '1.2', '1.2'], { leader: 3, followers: [2] }),
    writes: 1,
  },
};
