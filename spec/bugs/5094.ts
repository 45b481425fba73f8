import type { Property } from '../properties/property.js';
import { isServing } from '../properties/replication.js';
import { filesOf, hasEntry, memoryOf, restored } from '../replication/database.js';
import { type Bug, established, LOSS } from './bug.js';

/** `replicas-agree` fails only after a second write and a crash, which makes the search many times larger. */
const appliedIsStored: Property = {
  name: 'applied-is-stored',
  kind: 'always',
  claim: 'Each write that a serving server has applied is on its disk, or waits to be logged',
  test: ({ servers }) =>
    servers.filter(isServing).every((view) => {
      const { writes, queue } = memoryOf(view);
      const kept = [...restored(filesOf(view.disk)).writes, ...queue];
      return writes.every((write) => hasEntry(kept, write));
    }),
};

/** Server 3 applies the write that follows its TRUNC, and gives up before the snapshot. Its next DIFF is empty. */
export const memoryKeepsPartialTrunc: Bug = {
  issue: 5094,
  title: 'The writes of an interrupted TRUNC stay in memory, and never reach the disk',
  fixedIn: null,
  release: '3.9.5',
  property: appliedIsStored,
  covers: {
    marks: ['partial-trunc-kept'],
    properties: [...LOSS, appliedIsStored.name],
    releases: [
      ['3.4.10', '3.4.14'],
      ['3.5.3', 'master'],
    ],
  },
  search: {
    until: 'replicated',
    from: established(['1.1', '1.1', '1.2'], { leader: 2, epoch: 2, followers: [1] }),
    writes: 1,
    giveUps: 1,
  },
};
