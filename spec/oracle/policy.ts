// The oracle itself is no part of ZooKeeper: it is whatever writes each server's file. A policy says what it may write.

import type { Ensemble, ServerId } from '../server/ensemble.js';
import { isRunning, type View } from '../server/server.js';
import { isGranted } from './verifier.js';

/** What a policy asks before it grants a voter. It may take a grant back at any time. */
interface Demands {
  /** No other voter has a grant. */
  readonly isOnlyGrant?: true;
  /** Every other voter is down, so the grant is taken back before one of them starts. */
  readonly othersAreDown?: true;
  /** No other voter's disk has a later currentEpoch, or the same one and a later zxid. */
  readonly isUpToDate?: true;
}

const DEMANDS = {
  exclusive: { isOnlyGrant: true, othersAreDown: true },
  latest: { isOnlyGrant: true, othersAreDown: true, isUpToDate: true },
  'one-at-a-time': { isOnlyGrant: true },
  any: {},
} as const satisfies Record<string, Demands>;

type FlippingPolicy = keyof typeof DEMANDS;
export const FLIPPING_POLICIES = Object.keys(DEMANDS) as readonly FlippingPolicy[];

/** A run has one of these only if its oracle can grant. */
export type GrantingPolicy = FlippingPolicy | `fixed:${ServerId}`;
export type OraclePolicy = GrantingPolicy | 'never';

/** The part of a run's conditions that its oracle goes by. */
export interface Oracle {
  readonly ensemble: { readonly voters: readonly ServerId[] };
  readonly oraclePolicy?: GrantingPolicy;
}

/** Whether grants come and go during a run. */
export function flips(policy: OraclePolicy | undefined): policy is FlippingPolicy {
  return FLIPPING_POLICIES.some((name) => name === policy);
}

/** The server that is granted from the start and for good, if there is one. */
export function fixedGrantee(policy: OraclePolicy | undefined): ServerId | undefined {
  return policy?.startsWith('fixed:') ? Number(policy.slice('fixed:'.length)) : undefined;
}

/** Whether the policy lets this voter be granted now. */
export function mayGrant(self: View, views: readonly View[], oracle: Oracle): boolean {
  const { isOnlyGrant, othersAreDown, isUpToDate } = demandsOf(oracle);
  return otherVoters(self.id, views, oracle).every(
    (other) =>
      !(isOnlyGrant && isGranted(other)) &&
      !(othersAreDown && isRunning(other)) &&
      !(isUpToDate && isBehind(self, other)),
  );
}

/** Whether the policy has a start wait until the others' grants have been taken back. */
export function delaysStarts(oracle: Oracle): boolean {
  return demandsOf(oracle).othersAreDown === true;
}

/** The servers whose grants must be taken back before this one starts. */
export function grantsInTheWay(id: ServerId, views: readonly View[], oracle: Oracle): ServerId[] {
  if (!delaysStarts(oracle) || !oracle.ensemble.voters.includes(id)) return [];
  return otherVoters(id, views, oracle).flatMap((other) => (isGranted(other) ? other.id : []));
}

/**
 * Who has the grant once faults have stopped and the oracle has caught up with them: the one voter among
 * `running`, if the policy allows. `views` has every server.
 */
export function grantDue(
  running: readonly ServerId[],
  views: readonly View[],
  oracle: Oracle,
): ServerId | undefined {
  if (!flips(oracle.oraclePolicy)) return fixedGrantee(oracle.oraclePolicy);
  const [survivor, ...more] = views.filter(
    ({ id }) => running.includes(id) && oracle.ensemble.voters.includes(id),
  );
  if (!survivor || more.length > 0) return undefined;
  const isStale =
    demandsOf(oracle).isUpToDate &&
    otherVoters(survivor.id, views, oracle).some((other) => isBehind(survivor, other));
  return isStale ? undefined : survivor.id;
}

/** What a run has that bears on whether grants are modelled in it. */
interface Run extends Oracle {
  readonly ensemble: Pick<Ensemble, 'voters' | 'oracle' | 'groups'>;
  readonly until?: string;
  readonly network: string;
  readonly change?: unknown;
  readonly upgrade?: unknown;
}

/** Why the run's policy cannot be modelled, as a clause that follows its name. Undefined if it can. */
export function whyNoGrants({
  ensemble,
  oraclePolicy,
  until,
  network,
  change,
  upgrade,
}: Run): string | undefined {
  if (!oraclePolicy) return undefined;
  if (!ensemble.oracle) return 'needs an ensemble that has an oracle';
  const id = fixedGrantee(oraclePolicy);
  if (id !== undefined && !ensemble.voters.includes(id))
    return `names ${id}, which is not one of the voters (${ensemble.voters.join(', ')})`;
  const where = [
    until === 'replicated' && 'at the depth replicated',
    network === 'tcp' && 'on the tcp network',
    ensemble.groups && 'with groups',
    change && 'in a change of membership',
    upgrade && 'in an upgrade',
  ].find(Boolean);
  return where ? `can grant, and grants are not modelled ${where}` : undefined;
}

function demandsOf({ oraclePolicy }: Oracle): Demands {
  return flips(oraclePolicy) ? DEMANDS[oraclePolicy] : {};
}

function otherVoters(self: ServerId, views: readonly View[], { ensemble }: Oracle): View[] {
  return views.filter(({ id }) => id !== self && ensemble.voters.includes(id));
}

function isBehind({ disk: own }: View, { disk: other }: View): boolean {
  return (other.currentEpoch - own.currentEpoch || Number(other.zxid - own.zxid)) > 0;
}
