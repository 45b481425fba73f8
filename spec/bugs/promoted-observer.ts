import { type Finding, LOSS } from './bug.js';

const START = `voters 2 3
observers 1
next-servers 3
disk 1 zxid=1.1
disk 2 3 zxid=1.2
established 3 followers=2
`;

/**
 * Server 1 has been made a voter, and syncs as the observer that it still takes itself for. So it stores a new
 * epoch and helps to establish it, with its DIFF unlogged. It then learns of its promotion, and wins on that epoch.
 */
export const observerCountsWithoutHistory: Finding = {
  name: 'promoted-observer',
  title: 'A promoted observer leads without the DIFF that it has acknowledged',
  fixedIn: null,
  release: '3.9.5',
  property: 'elected-has-history',
  covers: {
    marks: ['observer-epoch-before-history'],
    properties: LOSS,
    releases: [['3.5.3', 'master']],
  },
  search: { until: 'replicated', from: { name: 'an established ensemble', text: START }, giveUps: 2 },
};
