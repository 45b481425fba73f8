import { established, type Finding } from './bug.js';

/**
 * Server 1 gets a SNAP, and with it a write that the leader has committed and not applied. It reconnects with
 * that zxid, and is sent a TRUNC, though it has logged nothing.
 */
export const truncFindsNoEntry: Finding = {
  name: 'trunc-past-log',
  title: 'A learner exits on a TRUNC above all of its log',
  fixedIn: null,
  release: '3.9.5',
  property: 'no-needless-election',
  covers: {
    marks: ['trunc-past-log'],
    properties: ['no-needless-election'],
    releases: [['3.4.0', 'master']],
  },
  search: {
    until: 'replicated',
    from: established(['0', '1.1', '1.1'], { leader: 3, followers: [2] }),
    writes: 1,
    giveUps: 1,
  },
};
