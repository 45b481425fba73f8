// Which property a name stands for.
import type { Conditions } from '../cluster/setup.js';
import { ELECTION_PROPERTIES } from './election.js';
import { HANDSHAKE_PROPERTIES } from './handshake.js';
import { MEMBERSHIP_PROPERTIES } from './membership.js';
import { ORACLE_PROPERTIES } from './oracle.js';
import type { Property } from './property.js';
import { REPLICATION_PROPERTIES } from './replication.js';
import { UPGRADE_PROPERTIES } from './upgrade.js';

/**
 * The names that a rules file may not take, so code may know these properties by name. The list never grows:
 * a user's file may already have the name that a new built-in property is given.
 */
export const RESERVED_NAMES: readonly string[] = [
  'quorums-intersect',
  'leader-is-voter',
  'elected-by-quorum',
  'elected-has-history',
  'two-leading',
  'best-loses',
  'follows-dead-server',
  'all-agree',
  'one-leader-per-epoch',
  'established-has-history',
  'epochs-never-decrease',
  'write-survives-failover',
  'recovers',
];

/** A property that comes with the rules replaces a built-in one of its name. */
export function withOwnProperties(builtIn: readonly Property[], own: readonly Property[]): Property[] {
  return [...builtIn.filter(({ name }) => !own.some((other) => other.name === name)), ...own];
}

/**
 * Those that a scenario or a trace can name. A change of membership or an upgrade gives some names a meaning of its own,
 * so the first with a name is the one that is meant.
 */
export function storyProperties(
  { change, upgrade }: Pick<Conditions, 'change' | 'upgrade'>,
  own: readonly Property[] = [],
): Property[] {
  const usual = [
    ...ELECTION_PROPERTIES,
    ...HANDSHAKE_PROPERTIES,
    ...REPLICATION_PROPERTIES,
    ...ORACLE_PROPERTIES,
  ];
  return withOwnProperties([...(propertiesDuring({ change, upgrade }) ?? []), ...usual], own);
}

/** Those that take the place of the usual ones while an operator changes the ensemble. */
export function propertiesDuring({
  change,
  upgrade,
}: Pick<Conditions, 'change' | 'upgrade'>): readonly Property[] | undefined {
  if (change) return MEMBERSHIP_PROPERTIES;
  return upgrade && UPGRADE_PROPERTIES;
}
