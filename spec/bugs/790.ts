import type { Bug } from './bug.js';

/** Server 3 once led epoch 2 and logged one write alone. Leading again, it can log in epoch 3 unasked. */
export const leaderWritesEarly: Bug = {
  issue: 790,
  title: 'A leader that logged before it had a quorum can never join',
  fixedIn: '3.3.2',
  release: '3.3.6',
  fault: [{ overrides: () => ({ servesBeforeEstablished: () => true }) }],
  property: 'recovers',
  search: { zxids: ['1.1', '1.1', '2.1'], writes: 1 },
};
