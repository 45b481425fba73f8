import type { Log, Write } from './disk.js';
import type { ServerId } from './ensemble.js';
import type { Broadcast, Intake } from './replica.js';
import type { Zxid } from './zxid.js';

/** What a decided server keeps in memory until it returns to LOOKING. */
export type Session = LeaderSession | LearnerSession;

interface AnySession {
  /** A rolling restart has taken the leader's quorum away, so giving up is free. */
  readonly deserted?: true;
  /** It took a newer configuration while decided, which shut its election down until it next looks. */
  readonly electionStopped?: true;
}

export interface LeaderSession extends AnySession {
  readonly role: 'leader';
  /** It collects epoch reports, then epoch acks, then NEWLEADER acks, and is then established. */
  readonly phase: 'epoch-reports' | 'epoch-acks' | 'new-leader-acks' | 'established';
  /** Tentative while it collects reports. */
  readonly epoch: number;
  /** Who counts towards the quorum of this phase. */
  readonly counted: readonly ServerId[];
  /** Who has reported to this session, the leader included. A learner of an earlier one is not here. */
  readonly connected: readonly ServerId[];
  /** What a learner is synced to. */
  readonly committed: Log;
  /** `lastProcessedZxid`: the zxid that a snapshot would carry. */
  readonly committedZxid: Zxid;
  readonly outstanding: readonly { readonly write: Write; readonly acks: readonly ServerId[] }[];
  /** `forwardingFollowers`: who has been synced. It is kept only for a reconfig or an oracle, which read it. */
  readonly forwarding?: readonly ServerId[];
  /** Whom it has named to lead, having lost its vote. It commits nothing more. */
  readonly successor?: ServerId;
  /** Its rules have told it to shut down. That takes a while, and costs no give-up. */
  readonly stepsDown?: true;
  /** At the depth `replicated`, from its first sync or write. */
  readonly broadcast?: Broadcast;
}

export interface LearnerSession extends AnySession {
  readonly role: 'learner';
  /**
   * `accepted` and `repeated` are the two answers to an offer of an epoch. `refused` ends the connection.
   * `orphaned` has lost its leader by no fault of the run's, so giving up is free.
   */
  readonly phase:
    | 'connecting'
    | 'reported'
    | 'accepted'
    | 'repeated'
    | 'acked'
    | 'syncing'
    | 'serving'
    | 'refused'
    | 'orphaned';
  /** What is left to do of the sync. */
  readonly plan: SyncPlan;
  readonly received: Received | null;
  /** At the depth `replicated`, from its sync on, in place of those two. */
  readonly intake?: Intake;
}

/** The history that a sync has given a learner, and that is not yet on its disk. */
export interface Received {
  readonly log: Log;
  readonly zxid: Zxid;
  /** Memory waits for UPTODATE. */
  readonly appliedLate?: true;
  /** The zxid that a TRUNC gives memory, if the log keeps an entry above it. */
  readonly memoryZxid?: Zxid;
}

export type SyncMode = 'diff' | 'trunc' | 'snap';
export const SYNC_TASKS = ['store-history', 'store-epoch', 'ack-new-leader', 'up-to-date'] as const;
export type SyncTask = (typeof SYNC_TASKS)[number];
/** Each task of a sync, with the tasks that must be done before it. */
export type SyncPlan = { readonly [Task in SyncTask]?: readonly SyncTask[] };

export function learnerSession(phase: LearnerSession['phase']): LearnerSession {
  return { role: 'learner', phase, plan: {}, received: null };
}

export function leaderSession(committed: Log, committedZxid: Zxid): LeaderSession {
  return {
    role: 'leader',
    phase: 'epoch-reports',
    epoch: -1,
    counted: [],
    connected: [],
    committed,
    committedZxid,
    outstanding: [],
  };
}
