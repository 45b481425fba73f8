// The leader's choice of DIFF, TRUNC or SNAP: `LearnerHandler.syncFollower` and `queueCommittedProposals`.

import { firstZxidOf, type Log, lastZxidOf } from '../server/disk.js';
import type { SyncMode } from '../server/session.js';
import { counterOf, epochOf, type Zxid } from '../server/zxid.js';

/**
 * The Java compares zxids, and never the writes behind them. Its choice also depends on how much of the
 * history is in the leader's committedLog, which may be none, and on the sizes of its files. The model has
 * neither, so this lists each mode that some leader would choose. The first is the choice of a leader whose
 * committedLog holds the whole history.
 */
export function syncModes(peerZxid: Zxid, committed: Log, committedZxid: Zxid): SyncMode[] {
  if (peerZxid === committedZxid) return ['diff'];
  const last = lastZxidOf(committed);
  // Counter 0 names no entry, so there may be nothing in the learner's log to cut.
  if (counterOf(peerZxid) === 0)
    return reachesBackTo(committed, peerZxid) && peerZxid < last ? ['diff', 'snap'] : ['snap'];
  if (hasEntry(committed, peerZxid)) return peerZxid < committedZxid ? ['diff', 'snap'] : ['diff'];
  if (peerZxid > committedZxid && peerZxid > last) return ['trunc'];
  if (!reachesBackTo(committed, peerZxid)) return ['snap'];
  // A TRUNC to the end of the history may cross epochs, but one that is followed by entries may not.
  const next = committed.writes.find(({ zxid }) => zxid > peerZxid);
  return next && epochOf(next.zxid) !== epochOf(peerZxid) ? ['snap'] : ['trunc', 'snap'];
}

/** Whether the history has an entry at or below this zxid, from which the leader could go on. */
export function reachesBackTo(history: Log, zxid: Zxid): boolean {
  const first = firstZxidOf(history);
  return first !== undefined && first <= zxid;
}

/** The history from before the run is taken to have each zxid up to its end that a server can report. */
export function hasEntry({ base, writes }: Log, zxid: Zxid): boolean {
  if (zxid < 0n || counterOf(zxid) === 0) return false;
  return zxid <= base || writes.some((write) => write.zxid === zxid);
}
