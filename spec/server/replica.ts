// What a server and its links hold at the depth `replicated`. At the other depths none of this is present.
import type { Configuration } from './configuration.js';
import type { Log } from './disk.js';
import type { ServerId } from './ensemble.js';
import type { Zxid } from './zxid.js';

/** One write. Histories get holes and strays at this depth, so every list of them is spelt out. */
export interface Entry {
  readonly zxid: Zxid;
  /** The leader that proposed it. */
  readonly by: ServerId;
  /** Only for a write from before the run: its place in that history, from 1. */
  readonly place?: number;
}

export interface Snapshot {
  /** The label in its file name, which need not be the zxid of its last write. */
  readonly zxid: Zxid;
  readonly writes: readonly Entry[];
}

export interface Files {
  /** In the order of their appending. */
  readonly log: readonly Entry[];
  /** The one with the highest label, which is the only one that is ever loaded. Null on a disk with no data. */
  readonly snapshot: Snapshot | null;
}

/** `ZKDatabase`. Its zxid is the view's `lastZxid`. */
export interface Memory {
  /** The writes that have been applied, by zxid. */
  readonly writes: readonly Entry[];
  readonly committedLog: readonly Entry[];
  /** What waits for the logging thread. */
  readonly queue: readonly Entry[];
  /** The queue of a logging thread that has outlived its session. */
  readonly lateQueue: readonly Entry[];
  /** `QuorumPeer.syncMode` is still SNAP, from a sync that was cut short. */
  readonly isMidSnap?: true;
}

/** A committed reconfig, and who is to lead after it. */
export interface Activation {
  readonly config: Configuration;
  readonly successor: ServerId;
}

/** What a leader sends to a learner, from the start of its sync. */
export type Packet =
  | { readonly type: 'DIFF' | 'TRUNC'; readonly zxid: Zxid }
  | { readonly type: 'SNAP'; readonly zxid: Zxid; readonly writes: readonly Entry[] }
  | { readonly type: 'PROPOSAL'; readonly write: Entry; readonly config?: Configuration }
  | { readonly type: 'COMMIT'; readonly zxid: Zxid; readonly activates?: Activation }
  | { readonly type: 'INFORM'; readonly write: Entry; readonly activates?: Activation }
  | { readonly type: 'NEWLEADER'; readonly config?: Configuration }
  | { readonly type: 'UPTODATE' };

/** `LearnerHandler`, with what is on its way in each direction. */
export interface Handler {
  readonly id: ServerId;
  readonly observes: boolean;
  /** It waits for the ACK of NEWLEADER, then for the leader to be established, and has then sent UPTODATE. */
  readonly phase: 'syncing' | 'acked' | 'serving';
  /** Oldest first, as are `acks`. */
  readonly packets: readonly Packet[];
  /** Counter 0 acknowledges NEWLEADER. An ACK that could change nothing is left out. */
  readonly acks: readonly Zxid[];
  /** The learner has gone, and only its last ACKs are still on their way. */
  readonly isClosed?: true;
}

/** The leader's part. */
export interface Broadcast {
  /** By id, and for one learner its closed ones first. */
  readonly handlers: readonly Handler[];
  /** Committed, and not yet in memory. */
  readonly toBeApplied: readonly Entry[];
  /** Learners whose first ACK was not NEWLEADER's, and so counted for nothing. */
  readonly misread: readonly ServerId[];
}

export const NEW_LEADER_TASKS = [
  'log-committed',
  'log-pending',
  'queue-pending',
  'store-epoch',
  'ack',
] as const;
export type NewLeaderTask = (typeof NEW_LEADER_TASKS)[number];

/** The learner's part: the local variables of `Learner.syncWithLeader`, and what follows it. */
export interface Intake {
  /** `header` until it has read one. Then the mode, until it has read NEWLEADER. */
  readonly stage: 'header' | 'diff' | 'trunc' | 'snap' | 'new-leader' | 'serving';
  /** Proposals that it has read and handed to nobody. */
  readonly pending: readonly Entry[];
  /** COMMITs that it has only noted. */
  readonly noted: readonly Zxid[];
  /** `pendingTxns`: proposals that are logged or queued, and wait for their COMMIT. */
  readonly uncommitted: readonly Entry[];
  /** What is left to do about NEWLEADER. It reads nothing, and cannot give up, until that is done. */
  readonly tasks: readonly NewLeaderTask[];
  /** Writes that it logged at NEWLEADER, and acknowledges after UPTODATE. */
  readonly unacked: readonly Zxid[];
  /** The last proposal of the sync so far. */
  readonly lastQueued?: Zxid;
  /** The last write of the leader's history, for as long as the sync has left it off the disk. */
  readonly unstored?: Entry;
  /** NEWLEADER's. */
  readonly config?: Configuration;
  /** It has applied a reconfig, and reads nothing until it has acted on it. */
  readonly activates?: Activation;
}

/** The writes as the other depths describe them. The history from before the run counts up to its first hole. */
export function logOf(writes: readonly Entry[]): Log {
  const past = writes.filter(({ place }) => place !== undefined);
  const base = past.findLast(({ place }, at) => place === at + 1)?.zxid ?? 0n;
  return { base, writes: writes.filter(({ place }) => place === undefined) };
}
