import type { Finding } from './bug.js';

/**
 * Servers 1 and 2 are established with no write, and server 3 is sent a TRUNC to 0. The cut falls after the first
 * entry at or above the target, so 1.1 stays.
 */
export const truncKeepsEntry: Finding = {
  name: 'trunc-target-absent',
  title: 'A TRUNC to a zxid that the log lacks keeps the entry above it',
  fixedIn: null,
  release: '3.9.5',
  property: 'replicas-agree',
  covers: {
    marks: ['trunc-target-absent'],
    properties: ['replicas-agree'],
    releases: [['3.4.0', 'master']],
  },
  search: { until: 'replicated', zxids: ['0', '0', '1.1'] },
};
