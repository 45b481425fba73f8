import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES } from '../../../spec/properties/handshake.js';
import { MEMBERSHIP_PROPERTIES } from '../../../spec/properties/membership.js';
import type { Property } from '../../../spec/properties/property.js';

/** Those that a story can expect. A change gives some names a meaning of its own, so its properties come first. */
export function storyProperties(hasChange: boolean): Property[] {
  return [...(hasChange ? MEMBERSHIP_PROPERTIES : []), ...ELECTION_PROPERTIES, ...HANDSHAKE_PROPERTIES];
}
