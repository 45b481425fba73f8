import { wildcardIsCalledBack } from '../releases/old-connections.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** A server that restarts can only ask the higher ids to call back. They call 0.0.0.0, which is themselves. */
export const wildcardIsNeverReached: Bug = {
  issue: 2164,
  title: 'With wildcard addresses, a restarted server is never called back',
  fixedIn: '3.5.8',
  release: '3.5.8',
  fault: [layerOf(wildcardIsCalledBack)],
  property: 'recovers',
  search: { zxids: ['1.1', '1.1', '1.1'], network: 'tcp', wildcardAddresses: true, crashes: 1 },
};
