import { shortcuts } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** The fix also cut each send queue from 100 messages to one. The `any` network covers both lengths. */
export const decidesWithoutAgreement: Bug = {
  issue: 975,
  title: 'A late starter hears old votes, and leads with no quorum',
  fixedIn: '3.4.0',
  release: '3.4.4',
  fault: [layerOf(shortcuts)],
  property: 'elected-by-quorum',
  search: { zxids: ['1.1', '1.1', '1.1'], until: 'elected' },
};
