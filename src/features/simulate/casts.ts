import { type Cluster, serverOf } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import type { Dice, Episode } from './storm.js';

/** Each server that takes part, with those that it can talk to, itself included. */
export type Cast = ReadonlyMap<ServerId, readonly ServerId[]>;

export function castOf(kind: Episode['cast'], last: Cast, cluster: Cluster, setup: Setup, dice: Dice): Cast {
  const ids = dice.shuffle(setup.ids.filter((id) => !setup.down.includes(id)));
  const cut = 1 + dice.below(ids.length);
  const avoiding = (isShunned: (id: ServerId) => boolean): Cast =>
    sides(bareQuorum([...ids.filter((id) => !isShunned(id)), ...ids.filter(isShunned)], setup));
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

/** The first of them that make a quorum, or all if there is none. */
export function bareQuorum(ids: readonly ServerId[], { quorum }: Setup): readonly ServerId[] {
  const last = ids.findIndex((_, at) => includesQuorum(quorum, ids.slice(0, at + 1)));
  return last < 0 ? ids : ids.slice(0, last + 1);
}

function sides(...groups: readonly (readonly ServerId[])[]): Cast {
  return new Map(groups.flatMap((group) => group.map((id) => [id, group] as const)));
}
