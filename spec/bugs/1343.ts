import { equalReportIgnored } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** A follower's report of epoch 1 comes first, so the leader's own report of 2 raises nothing. */
export const epochIsReused: Bug = {
  issue: 1343,
  title: 'A leader proposes an epoch that was already accepted',
  fixedIn: '3.4.3',
  release: '3.4.4',
  fault: [layerOf(equalReportIgnored)],
  property: 'one-leader-per-epoch',
  search: { zxids: ['1.1', '1.1', '1.1'], giveUps: 1 },
};
