import { layerOf } from '../releases/old-rules.js';
import { readsOnlyAnId } from '../releases/old-wire.js';
import { type Bug, OWN_RULES } from './bug.js';

/** The old server takes the protocol version for an id, and hangs up. So an upgrade to 3.5 must pass through 3.4.6. */
export const openingIsTakenForId: Bug = {
  issue: 1633,
  title: 'A server of 3.4 hangs up on one of 3.5',
  fixedIn: '3.4.6',
  release: '3.4.6',
  fault: [layerOf(readsOnlyAnId)],
  property: 'recovers',
  search: { serverRules: [OWN_RULES, OWN_RULES, '3.5.10'], zxids: ['1.1', '1.1', '1.1'] },
};
