import { type Cluster, serverOf } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import type { Episode } from './episodes.js';
import type { Random } from './random.js';

/** Each server that takes part, with those that it can talk to, itself included. */
export type Partition = ReadonlyMap<ServerId, readonly ServerId[]>;

/** The partition for the next episode. `last` is that of the episode before. */
export function partitionOf(
  kind: Episode['partition'],
  last: Partition,
  cluster: Cluster,
  setup: Setup,
  random: Random,
): Partition {
  const ids = random.shuffle(setup.ids.filter((id) => !setup.down.includes(id)));
  const cut = 1 + random.below(ids.length);
  const avoiding = (isAvoided: (id: ServerId) => boolean): Partition =>
    sides(bareQuorum([...ids.filter((id) => !isAvoided(id)), ...ids.filter(isAvoided)], setup));
  switch (kind) {
    case 'everyone':
      return sides(ids);
    case 'quorum':
      return sides(bareQuorum(ids, setup));
    case 'others':
      return avoiding((id) => last.has(id));
    case 'leaderless':
      return avoiding((id) => serverOf(cluster, id)?.view.state === 'LEADING');
    case 'same':
      return last.size > 0 ? last : sides(ids);
    case 'fewer':
      return sides(ids.filter((id) => last.has(id)).slice(1));
    case 'some':
      return sides(ids.slice(0, cut));
    case 'split':
      return sides(ids.slice(0, cut), ids.slice(cut));
  }
}

/** The shortest prefix of `ids` that is a quorum, or all of them if none is. */
export function bareQuorum(ids: readonly ServerId[], { quorum }: Setup): readonly ServerId[] {
  const last = ids.findIndex((_, at) => includesQuorum(quorum, ids.slice(0, at + 1)));
  return last < 0 ? ids : ids.slice(0, last + 1);
}

function sides(...groups: readonly (readonly ServerId[])[]): Partition {
  return new Map(groups.flatMap((group) => group.map((id) => [id, group] as const)));
}
