// The part of `passive-observers` that is for calm runs. docs/internals/reductions.md has the argument.

import { giveUp } from '../../../../spec/cluster/lifecycle.js';
import type { Setup } from '../../../../spec/cluster/setup.js';
import { canonicalKey } from '../../../../spec/server/canonical-key.js';
import { makeDisk } from '../../../../spec/server/disk.js';
import type { Server, View } from '../../../../spec/server/server.js';
import { NO_DATA } from '../../../../spec/server/zxid.js';

/** No real disk has an epoch below 0. */
const UNKNOWN_DISK = makeDisk(NO_DATA, -1, -1);

/** What an observer keeps from one leader to the next. */
type Data = Pick<View, 'id' | 'disk' | 'lastZxid' | 'applied'>;

export function withUnknownDisk({ applied: _applied, ...view }: View): View {
  return { ...view, disk: UNKNOWN_DISK, lastZxid: NO_DATA };
}

export function hasUnknownDisk({ disk }: View): boolean {
  return disk.acceptedEpoch === UNKNOWN_DISK.acceptedEpoch;
}

/**
 * The disks that observers have had anywhere in a search. Nothing reads the disk of an observer that has lost
 * its leader until it connects to the next one. So calm runs go that far with the disk unknown, which lets
 * many of them share the work, and then go on with each of these.
 */
export class ObserverDisks {
  private readonly seen = new Set<Server>();
  private readonly disks = new Map<string, Data>();

  constructor(private readonly setup: Setup) {}

  note(observer: Server): void {
    if (this.seen.has(observer)) return;
    this.seen.add(observer);
    // Its run will begin with a give-up, which in some releases reloads its memory from its disk.
    const { id, disk, lastZxid, applied } = giveUp(observer, this.setup.contextOf(observer.view)).server.view;
    const data = { id, disk, lastZxid, ...(applied && { applied }) };
    this.disks.set(canonicalKey(data), data);
  }

  /** All that an observer whose disk is unknown may be. */
  fillIn({ view, ballots }: Server): Server[] {
    const own = [...this.disks.values()].filter(({ id }) => id === view.id);
    return own.map((data) => ({ view: { ...view, ...data }, ballots }));
  }
}
