// What a DIFF, a TRUNC or a SNAP makes of a learner's history: `Learner.syncWithLeader`.

import { firstZxidOf, hasAllOf, hasWrite, type Log, lastZxidOf } from '../server/disk.js';
import type { Leader, Learner } from '../server/roles.js';
import type { Received, SyncMode } from '../server/session.js';
import { counterOf, epochOf, highestZxid, makeZxid, type Zxid } from '../server/zxid.js';

/** The zxid in the learner's memory once it has applied the sync. */
export function syncedZxid({ session }: Leader, { lastZxid }: Learner, mode: SyncMode): Zxid {
  const { committed, committedZxid } = session;
  switch (mode) {
    case 'snap':
      return committedZxid;
    case 'trunc':
      return firstZxidOf(committed) === undefined ? committedZxid : lastZxidOf(committed);
    case 'diff':
      return lastZxid === committedZxid ? lastZxid : highestZxid([lastZxid, lastZxidOf(committed)]);
  }
}

/** What the learner has to store, or null if its disk stays as it is. */
export function receivedBy(leader: Leader, learner: Learner, mode: SyncMode): Received | null {
  const { committed } = leader.session;
  const { disk, lastZxid } = learner;
  const zxid = syncedZxid(leader, learner, mode);
  switch (mode) {
    case 'snap':
      return { log: committed, zxid };
    case 'trunc': {
      const log = truncatedFor(committed, zxid, learner);
      return lastZxidOf(log) > zxid ? { log, zxid: lastZxidOf(log), memoryZxid: zxid } : { log, zxid };
    }
    case 'diff': {
      if (zxid === lastZxid) return null;
      const log = withEntriesAbove(lastZxid, committed, disk.log);
      // An earlier sync that was cut short may have logged this DIFF already.
      return hasAllOf(disk.log, log) ? null : { log, zxid: highestZxid([zxid, disk.zxid]) };
    }
  }
}

/**
 * The target is the leader's last entry that is not above the learner's zxid, and the later entries follow.
 * A leader with no entry names its own zxid, `synced`, so the learner's log cannot end at the target.
 */
function truncatedFor(committed: Log, synced: Zxid, { disk: { log }, lastZxid }: Learner): Log {
  if (firstZxidOf(committed) === undefined) {
    const kept = firstOfBaseAbove(synced, log);
    return kept === undefined ? cutWrites(log, synced) : { base: kept, writes: [] };
  }
  const shared = committed.writes.findLast(({ zxid }) => zxid <= lastZxid);
  const target = shared?.zxid ?? (lastZxid < committed.base ? lastZxid : committed.base);
  const cut = log.base >= target ? { base: target, writes: [] } : cutWrites(log, target);
  return withEntriesAbove(target, committed, cut);
}

/** `FileTxnLog.truncate` cuts after the first entry at or above the target, so it never empties a log. */
function cutWrites(log: Log, target: Zxid): Log {
  const last = log.writes.findIndex(({ zxid }) => zxid >= target);
  return last < 0 ? log : { base: log.base, writes: log.writes.slice(0, last + 1) };
}

/** The first entry from before the run that is above `start`, which is the start of an epoch. */
function firstOfBaseAbove(start: Zxid, { base }: Log): Zxid | undefined {
  const first = firstZxidOf({ base, writes: [] });
  if (first === undefined || base <= start) return undefined;
  if (first > start) return first;
  return counterOf(base) === 0 ? base : makeZxid(epochOf(base), 1);
}

/** The learner keeps what it has at or below `zxid`, whether or not that is what the leader has there. */
function withEntriesAbove(zxid: Zxid, committed: Log, own: Log): Log {
  const base = committed.base > zxid ? highestZxid([committed.base, own.base]) : own.base;
  const sent = committed.writes.filter((write) => write.zxid > zxid && !hasWrite(own, write));
  // A log has no place for a write among the entries from before the run.
  const kept = own.writes.filter((write) => base === own.base || write.zxid > base);
  return { base, writes: [...kept, ...sent].sort((a, b) => Number(a.zxid - b.zxid)) };
}
