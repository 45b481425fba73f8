// A start state with its servers renamed by rank and its zxids replaced by labels.
import type { Conditions } from '../../../spec/cluster/setup.js';
import { rankOrder, type Start } from '../../../spec/cluster/start.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { type Ensemble, type ServerId, serverIds, sortIds } from '../../../spec/server/ensemble.js';
import { epochOf, makeZxid, type Zxid } from '../../../spec/server/zxid.js';

export interface LabelledStart {
  /** The start state that is searched. Many real ones give the same. */
  readonly start: Start;
  /** From each id of `start` to the real server that has its rank. */
  readonly realIds: ReadonlyMap<ServerId, ServerId>;
  /** From each label to the real zxid. Labels rise with the zxids, and two of them may stand for one zxid. */
  readonly realZxids: ReadonlyMap<Zxid, Zxid>;
}

/**
 * The lowest in rank takes the lowest id, and so on, so that the calm schedule by id of the result is the
 * schedule by rank of the real start state. The zxids must be of one epoch, with counters above 0,
 * and no observer's may be above a voter's.
 */
export function labelled(real: Start): LabelledStart {
  const { conditions, disks, prefix } = real;
  const ids = serverIds(conditions.ensemble);
  const order = rankOrder(real);
  const rename = (id: ServerId): ServerId => (order.includes(id) ? ids[order.indexOf(id)] : id);
  const ranked = order.map((id) => disks[ids.indexOf(id)]);
  // Observers are last in rank and have the lowest zxid, so they take their labels before the voters do.
  const byZxid = order.toSorted((a, b) => labelClassOf(a, conditions) - labelClassOf(b, conditions));
  const labels = order.map((id, rank) => makeZxid(epochOf(ranked[rank].zxid), byZxid.indexOf(id) + 1));
  const start: Start = {
    conditions: {
      ...conditions,
      ensemble: renamed(conditions.ensemble, rename),
      down: sortIds(conditions.down.map(rename)),
      // Only properties read what was committed, and `recovers` does not.
      committed: 0n,
    },
    disks: ranked.map((disk, rank) => makeDisk(labels[rank], disk.currentEpoch, disk.acceptedEpoch)),
    prefix: prefix
      .map(({ action, server, peer }) => ({
        action,
        server: rename(server),
        ...(peer !== undefined && { peer: rename(peer) }),
      }))
      .sort((a, b) => a.server - b.server),
  };
  return {
    start,
    realIds: new Map(ids.map((id, rank) => [id, order[rank]])),
    realZxids: new Map(labels.map((label, rank) => [label, ranked[rank].zxid])),
  };
}

function labelClassOf(id: ServerId, { down, ensemble }: Conditions): number {
  if (down.includes(id)) return 0;
  return ensemble.observers.includes(id) ? 1 : 2;
}

/** Groups are sorted and numbered afresh, since no quorum depends on their order or their numbers. */
function renamed(ensemble: Ensemble, rename: (id: ServerId) => ServerId): Ensemble {
  const groups = ensemble.groups
    ?.map(({ members }) => members.map(({ id, weight }) => ({ id: rename(id), weight })))
    .map((members) => members.sort((a, b) => a.id - b.id))
    .sort((a, b) => (a[0]?.id ?? 0) - (b[0]?.id ?? 0))
    .map((members, id) => ({ id, members }));
  return {
    ...ensemble,
    voters: sortIds(ensemble.voters.map(rename)),
    observers: sortIds(ensemble.observers.map(rename)),
    ...(groups && { groups }),
  };
}
