import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';
import { minimalQuorums, quorumOf } from '../../../spec/server/quorum.js';

/** An ensemble's quorums, worked out once for every set of its voters. */
export interface QuorumTable {
  readonly ensemble: Ensemble;
  readonly minimalQuorums: readonly (readonly ServerId[])[];
  /** Whether a quorum is left once these servers are lost. */
  survives(lost: Iterable<ServerId>): boolean;
}

/** Unlike `includesQuorum`, each answer is a look-up even when a weight is negative. */
export function quorumTable(ensemble: Ensemble): QuorumTable {
  const bits = new Map(ensemble.voters.map((id, index) => [id, 1 << index]));
  const maskOf = (ids: Iterable<ServerId>): number =>
    [...ids].reduce((mask, id) => mask | (bits.get(id) ?? 0), 0);
  const everyone = maskOf(ensemble.voters);
  const minimal = minimalQuorums(quorumOf(ensemble));

  const holdsQuorum = new Uint8Array(everyone + 1);
  for (const quorum of minimal) holdsQuorum[maskOf(quorum)] = 1;
  for (let set = 0; set <= everyone; set++) {
    if (holdsQuorum[set]) for (const bit of bits.values()) holdsQuorum[set | bit] = 1;
  }
  return {
    ensemble,
    minimalQuorums: minimal,
    survives: (lost) => holdsQuorum[everyone & ~maskOf(lost)] === 1,
  };
}

/** The smallest losses that leave no quorum, by size and then by id. With no quorum at all, the empty one. */
export function fatalLosses({ ensemble, survives }: QuorumTable): ServerId[][] {
  return minimalQuorums({ ...quorumOf(ensemble), contains: (lost) => !survives(lost) });
}

/** A quorum of each that share no server, so that each could elect a leader of its own. */
export function disjointQuorums(left: QuorumTable, right: QuorumTable): (readonly ServerId[])[] | undefined {
  const first = left.minimalQuorums.find(right.survives);
  const second = first && right.minimalQuorums.find((quorum) => !quorum.some((id) => first.includes(id)));
  return first && second && [first, second];
}
