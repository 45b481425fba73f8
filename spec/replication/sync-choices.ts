// What a leader sends to begin a sync: `LearnerHandler.syncFollower` and `queueCommittedProposals`.
import type { Entry } from '../server/replica.js';
import type { SyncMode } from '../server/session.js';
import { counterOf, epochOf, type Zxid } from '../server/zxid.js';

export interface SyncChoice {
  readonly mode: SyncMode;
  /** That of the first packet. */
  readonly zxid: Zxid;
  /** Each is sent as a PROPOSAL and a COMMIT. */
  readonly writes: readonly Entry[];
}

/** All of a leader that its choice may depend on. */
export interface LeaderData {
  readonly epoch: number;
  readonly lastZxid: Zxid;
  readonly committedLog: readonly Entry[];
  readonly log: readonly Entry[];
}

export function snapOf({ lastZxid }: LeaderData): SyncChoice {
  return { mode: 'snap', zxid: lastZxid, writes: [] };
}

/**
 * Where there are two, sizes decide, and the first is the choice of a leader with little data. `mindsGap` is
 * whether it refuses log files that end below its committedLog.
 */
export function syncChoices(peerZxid: Zxid, leader: LeaderData, mindsGap = true): SyncChoice[] {
  const { committedLog } = leader;
  const lowest = committedLog[0]?.zxid ?? leader.lastZxid;
  const highest = committedLog.at(-1)?.zxid ?? leader.lastZxid;
  const snap = snapOf(leader);
  if (peerZxid === leader.lastZxid) return [{ mode: 'diff', zxid: peerZxid, writes: [] }];
  if (peerZxid > highest)
    return [counterOf(peerZxid) === 0 ? snap : { mode: 'trunc', zxid: highest, writes: [] }];
  if (peerZxid >= lowest) {
    const choice = fromEntries(peerZxid, committedLog, highest);
    // A committedLog keeps only its last 500 entries, so it may have lost all but the highest.
    return choice ? [choice, ...(peerZxid < highest ? [snap] : [])] : [snap];
  }
  // The log files are read only if they are small beside the snapshot, and with little data they never are.
  const older = leader.log.filter(({ zxid }) => zxid <= lowest);
  const isWhole = older.some(({ zxid }) => zxid <= peerZxid) && (!mindsGap || older.at(-1)?.zxid === lowest);
  const choice = isWhole && fromEntries(peerZxid, [...older, ...committedLog], highest);
  return choice ? [snap, choice] : [snap];
}

/** Null where the learner would have to be truncated across a change of epoch. */
function fromEntries(peerZxid: Zxid, entries: readonly Entry[], highest: Zxid): SyncChoice | null {
  const writes = entriesAbove(peerZxid, entries);
  if (counterOf(peerZxid) === 0 || entries.some(({ zxid }) => zxid === peerZxid))
    return { mode: 'diff', zxid: highest, writes };
  const previous = entries.findLast(({ zxid }) => zxid < peerZxid);
  const isInEpoch = writes.length > 0 && epochOf(writes[0].zxid) === epochOf(peerZxid);
  return previous && isInEpoch ? { mode: 'trunc', zxid: previous.zxid, writes } : null;
}

/** An entry that is not above all before it is skipped. */
export function entriesAbove(zxid: Zxid, entries: readonly Entry[]): Entry[] {
  const above: Entry[] = [];
  for (const entry of entries) if (entry.zxid > (above.at(-1)?.zxid ?? zxid)) above.push(entry);
  return above;
}
