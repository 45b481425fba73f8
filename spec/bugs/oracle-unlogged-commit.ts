import type { Finding } from './bug.js';

/** The follower is lost, and the leader's next tick commits a write that is on no disk. Then the leader crashes. */
export const tickCommitsUnlogged: Finding = {
  name: 'oracle-unlogged-commit',
  title: 'A granted leader commits a write that nobody has logged',
  fixedIn: null,
  release: '3.9.5',
  property: 'no-lost-write',
  covers: {
    marks: ['committed-before-logged'],
    properties: ['no-lost-write', 'established-has-history'],
    releases: [['3.8.0', 'master']],
  },
  search: {
    from: { name: 'an established ensemble', text: 'servers 2\ndisk all zxid=1.1\nestablished 2\n' },
    oracle: 'latest',
    writes: 1,
    crashes: 2,
  },
};
