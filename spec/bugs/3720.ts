import { layerOf } from '../releases/old-rules.js';
import { type Bug, OWN_RULES } from './bug.js';

/** The fix put that opening behind `multiAddress.enabled`, so switching that on in an upgrade brings it back. */
export const severalAddressesAreRefused: Bug = {
  issue: 3720,
  title: 'A server of 3.5 hangs up on one that announces several addresses',
  fixedIn: '3.6.0',
  release: '3.6.0',
  fault: [layerOf({ openingFormat: () => 'addresses' })],
  property: 'recovers',
  search: { serverRules: ['3.5.6', '3.5.6', OWN_RULES], zxids: ['1.1', '1.1', '1.1'] },
};
