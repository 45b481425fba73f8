import { votesWithoutEpochs } from '../releases/old-election.js';
import { epochFromZxid } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** The followers that establish an epoch keep no record of it, so the next leader takes it again. */
export const epochIsNotStored: Bug = {
  issue: 335,
  also: [1081, 1082],
  title: 'An epoch is established twice, because nobody stores it',
  fixedIn: '3.4.0',
  release: '3.4.4',
  fault: [votesWithoutEpochs, epochFromZxid].map(layerOf),
  property: 'one-leader-per-epoch',
  search: { zxids: ['1.1', '1.1', '1.1'], crashes: 1 },
};
