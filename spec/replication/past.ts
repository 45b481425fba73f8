// The start of a run describes the history before it by one zxid for each disk. This spells that history out.
import { counterOf, epochOf, makeZxid, type Zxid } from '../server/zxid.js';

/** A leader keeps 500 writes in memory for DIFFs, and its choice of a sync would change beyond that. */
export const MAX_PAST_WRITES = 400;
const SHORT_EPOCH = 100;

/** One history, of which each of these zxids ends a prefix. Null if it has more than `MAX_PAST_WRITES` writes. */
export function pastWrites(lastZxids: readonly Zxid[]): Zxid[] | null {
  const named = lastZxids.filter((zxid) => zxid > 0n && counterOf(zxid) > 0);
  // As in `firstZxidOf`, a history begins with 1.1 unless it has writes of epoch 0.
  if (lastZxids.some((zxid) => zxid > makeZxid(1, 0)) && !named.some((zxid) => epochOf(zxid) <= 1))
    named.push(makeZxid(1, 1));
  const writes: Zxid[] = [];
  for (const epoch of [...new Set(named.map(epochOf))].sort((a, b) => a - b)) {
    const counters = named.filter((zxid) => epochOf(zxid) === epoch).map(counterOf);
    const last = Math.max(...counters);
    // Of a long epoch, only the part in which the disks differ is needed.
    const first = last <= SHORT_EPOCH ? 1 : Math.min(...counters);
    if (writes.length + last - first >= MAX_PAST_WRITES) return null;
    for (let counter = first; counter <= last; counter++) writes.push(makeZxid(epoch, counter));
  }
  return writes;
}
