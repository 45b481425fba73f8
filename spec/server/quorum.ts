import type { Ensemble, Group, ServerId } from './ensemble.js';

/** Mirrors `QuorumVerifier`. */
export interface Quorum {
  readonly voters: readonly ServerId[];
  /** An oracle is configured; see `Ensemble.oracle`. */
  readonly oracle: boolean;
  weight(id: ServerId): number;
  /** Like the Java, this trusts its caller: a plain majority counts any id that it is given. */
  contains(ids: Iterable<ServerId>): boolean;
}

export function quorumOf(ensemble: Ensemble): Quorum {
  const voters = Object.freeze([...ensemble.voters]);
  const counting = ensemble.groups ? hierarchical(ensemble.groups) : majority(voters.length);
  return Object.freeze({ voters, oracle: ensemble.oracle ?? false, ...counting });
}

type Counting = Pick<Quorum, 'weight' | 'contains'>;

/** `QuorumMaj`: more than half of the voters. */
function majority(size: number): Counting {
  return { weight: () => 1, contains: (ids) => new Set(ids).size > half(size) };
}

/** `QuorumHierarchical`: more than half of the weight, in more than half of the groups that have any. */
function hierarchical(groups: readonly Group[]): Counting {
  const weights = new Map(groups.flatMap((group) => group.members.map(({ id, weight }) => [id, weight])));
  const weighty = groups.filter((group) => totalWeight(group.members) !== 0).length;
  return {
    weight: (id) => weights.get(id) ?? 0,
    contains(ids) {
      const present = new Set(ids);
      const won = groups.filter((group) => {
        const members = group.members.filter(({ id }) => present.has(id));
        return members.length > 0 && totalWeight(members) > half(totalWeight(group.members));
      });
      return won.length > half(weighty);
    },
  };
}

function totalWeight(members: Group['members']): number {
  return members.reduce((sum, { weight }) => sum + weight, 0);
}

/** Java's division, which rounds towards zero. */
function half(value: number): number {
  return Math.trunc(value / 2);
}

/** More servers never undo a quorum, unless a weight is negative. */
export function isMonotone(quorum: Quorum): boolean {
  return quorum.voters.every((id) => quorum.weight(id) >= 0);
}

/** Whether some of these servers are voters that form a quorum. */
export function includesQuorum(quorum: Quorum, ids: Iterable<ServerId>): boolean {
  const voters = [...ids].filter((id) => quorum.voters.includes(id));
  return someFormQuorum(quorum, voters);
}

/** Whether some of these servers form a quorum, for a caller that has already chosen who counts. */
export function someFormQuorum(quorum: Quorum, ids: readonly ServerId[]): boolean {
  return isMonotone(quorum) ? quorum.contains(ids) : subsetsOf(ids).some((set) => quorum.contains(set));
}

/** The quorums that have no smaller quorum inside them, by size and then by id. */
export function minimalQuorums(quorum: Quorum): ServerId[][] {
  const { voters } = quorum;
  const hasQuorumInside = new Uint8Array(2 ** voters.length);
  const minimal: ServerId[][] = [];
  for (let set = 0; set < hasQuorumInside.length; set++) {
    if (voters.some((_, bit) => (set >> bit) & 1 && hasQuorumInside[set ^ (1 << bit)])) {
      hasQuorumInside[set] = 1;
      continue;
    }
    const ids = voters.filter((_, bit) => (set >> bit) & 1);
    if (quorum.contains(ids)) {
      hasQuorumInside[set] = 1;
      minimal.push(ids);
    }
  }
  return minimal.sort((a, b) => a.length - b.length || firstDifference(a, b));
}

function firstDifference(a: readonly ServerId[], b: readonly ServerId[]): number {
  const index = a.findIndex((id, at) => id !== b[at]);
  return index < 0 ? 0 : a[index] - b[index];
}

/** Every subset, the empty one first. */
export function subsetsOf<T>(items: readonly T[]): T[][] {
  return Array.from({ length: 2 ** items.length }, (_, set) => items.filter((_, bit) => (set >> bit) & 1));
}
