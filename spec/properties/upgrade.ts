import { dueForUpgrade, isAtRest } from '../cluster/upgrade.js';
import { CHANGE_COMPLETES, MEMBERSHIP_PROPERTIES } from './membership.js';
import type { Property } from './property.js';

/** The ensemble agrees from the start, so here `all-agree` is about the end of the upgrade. */
export const UPGRADE_COMPLETES: Property = {
  name: 'all-agree',
  kind: 'sometimes',
  claim: 'Every server runs the next release, behind one established leader',
  test: ({ servers, setup }) => isAtRest(servers, setup) && dueForUpgrade(servers, setup).length === 0,
};

export const UPGRADE_PROPERTIES: readonly Property[] = MEMBERSHIP_PROPERTIES.map((property) =>
  property === CHANGE_COMPLETES ? UPGRADE_COMPLETES : property,
);
