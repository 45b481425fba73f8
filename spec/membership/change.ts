import { sameValue } from '../server/canonical-key.js';
import { isMember, withConfigs } from '../server/configuration.js';
import type { Disk } from '../server/disk.js';
import { type Ensemble, type ServerId, serverIds, sortIds } from '../server/ensemble.js';
import type { View } from '../server/server.js';
import { makeZxid } from '../server/zxid.js';

/** What an operator sets out to do to an established ensemble. Plain data. */
export interface MembershipChange {
  /** By the `reconfig` command, or by editing each file and restarting one server at a time. */
  readonly by: 'reconfig' | 'rolling';
  readonly from: Ensemble;
  readonly to: Ensemble;
  /** Before a reconfig, a new server's file lists the `next` ensemble, or the old one and itself `alone`. */
  readonly joiners?: 'next' | 'alone';
  /** The only order of rolling restarts to try. A server that it leaves out keeps the old file. */
  readonly order?: readonly ServerId[];
}

/** Everyone who takes part. Its voters are those who vote at some time. */
export function everyoneIn({ from, to }: MembershipChange): Ensemble {
  const voters = sortIds(new Set([...from.voters, ...to.voters]));
  const observers = sortIds(new Set([...from.observers, ...to.observers]));
  return { voters, observers: observers.filter((id) => !voters.includes(id)) };
}

/** The servers that a change adds, keeps and removes, each in id order. */
export function turnoverOf({ from, to }: MembershipChange): Record<'added' | 'kept' | 'removed', ServerId[]> {
  return {
    added: serverIds(to).filter((id) => !isMember(id, from)),
    kept: serverIds(to).filter((id) => isMember(id, from)),
    removed: serverIds(from).filter((id) => !isMember(id, to)),
  };
}

/** The running servers that the order never restarts. */
export function leftOnOldFile({ from, order }: MembershipChange, down: readonly ServerId[]): ServerId[] {
  return order ? serverIds(from).filter((id) => !order.includes(id) && !down.includes(id)) : [];
}

/** Gives each disk the file that it has before the change. The disks are in id order. */
export function configuredDisks(change: MembershipChange, disks: readonly Disk[]): Disk[] {
  const { by, from, to, joiners } = change;
  if (by === 'rolling') return disks.map((disk) => withConfigs(disk, { version: 0n, ensemble: from }));
  // An ensemble's first leader numbers its configuration.
  const version = makeZxid(Math.max(1, ...disks.map(({ currentEpoch }) => currentEpoch)), 0);
  return serverIds(everyoneIn(change)).map((id, at) => {
    if (isMember(id, from)) return withConfigs(disks[at], { version, ensemble: from });
    return withConfigs(disks[at], { version: 0n, ensemble: joiners === 'alone' ? joinedBy(id, change) : to });
  });
}

/** Whether the server goes by the ensemble that the change leads to. */
export function hasChanged({ disk }: View, to: Ensemble): boolean {
  return sameValue(disk.config?.ensemble, to);
}

/** A hierarchical file would need a group for it, so there it is listed as an observer. */
function joinedBy(id: ServerId, { from, to }: MembershipChange): Ensemble {
  const list = to.voters.includes(id) && !from.groups ? 'voters' : 'observers';
  return { ...from, [list]: sortIds([...from[list], id]) };
}
