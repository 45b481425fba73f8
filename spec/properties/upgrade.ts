import { dueForUpgrade, isAtRest } from '../cluster/upgrade.js';
import { isRunning } from '../server/server.js';
import { CHANGE_COMPLETES, MEMBERSHIP_PROPERTIES } from './membership.js';
import type { Property } from './property.js';

/** The ensemble agrees from the start, so here `all-agree` is about the end of the upgrade. */
export const UPGRADE_COMPLETES: Property = {
  name: 'all-agree',
  kind: 'sometimes',
  claim: 'Every server runs the next release, behind one established leader',
  test: ({ servers, setup }) => isAtRest(servers, setup) && dueForUpgrade(servers, setup).length === 0,
};

/** `recovers` asks nothing of a server that is down, and one run that completes is enough for `all-agree`. */
export const NEXT_RELEASE_BOOTS: Property = {
  name: 'next-release-boots',
  kind: 'always',
  claim: 'The next release starts on each disk that the one before it can leave',
  when: ({ event }) => event.kind === 'restarted',
  test: (_world, change) => change?.after.every(isRunning) === true,
};

export const UPGRADE_PROPERTIES: readonly Property[] = [
  ...MEMBERSHIP_PROPERTIES.map((property) => (property === CHANGE_COMPLETES ? UPGRADE_COMPLETES : property)),
  NEXT_RELEASE_BOOTS,
];
