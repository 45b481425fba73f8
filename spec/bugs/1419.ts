import { idIgnoresEpoch } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** Server 1 wins on its epoch and server 2 on its id, so their messages can swap the proposals for ever. */
export const votesBeatEachOther: Bug = {
  issue: 1419,
  title: 'Two votes beat each other, and the election never settles',
  fixedIn: '3.4.4',
  release: '3.4.4',
  fault: [layerOf(idIgnoresEpoch)],
  property: 'recovers',
  search: { zxids: ['1.1', '1.1', '1.1'], epochs: [2, 1, 2], down: [3] },
};
