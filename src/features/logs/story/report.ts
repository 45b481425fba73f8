// What `flecheck logs --json` prints. Zxids are hex strings, and times are as the log spells them.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Place } from '../read/entry.js';
import type { FindingKind } from './finding-kinds.js';

export interface LogsReport {
  readonly format: 'flecheck-logs';
  readonly version: 1;
  /** Whether there is a leader when the logs end. */
  readonly status: 'leader' | 'no-leader' | 'unknown';
  /** Those that still hold come first. */
  readonly findings: readonly Finding[];
  /** The lines at level ERROR that no finding points at, one of each kind for each server. */
  readonly errors: readonly LoggedError[];
  /** Established, in order. */
  readonly leaders: readonly { readonly id: ServerId; readonly epoch: number | null }[];
  readonly elections: readonly Election[];
  readonly mismatches: readonly Remark[];
  /** A mismatch counts as checked. */
  readonly decisions: { readonly checked: number; readonly unknown: number };
  /** Why each unknown decision could not be checked. */
  readonly unknowns: readonly Remark[];
  readonly ensemble: {
    readonly voters: readonly ServerId[];
    readonly observers: readonly ServerId[];
    readonly from: 'config' | 'logs';
    /** Holes among the ids that the logs name, which are likely to be voters too. */
    readonly missing: readonly ServerId[];
  };
  readonly servers: readonly ServerSummary[];
  readonly warnings: readonly string[];
}

export type ServerState =
  | 'leading'
  | 'following'
  | 'observing'
  | 'looking'
  /** It has decided to lead, or to follow or observe, and the log shows neither its quorum nor its sync. */
  | 'elected'
  | 'joining'
  | 'starting'
  | 'standalone'
  | 'not-serving'
  | 'stopped'
  | 'failed'
  | 'unknown';

export interface ServerSummary {
  readonly id: ServerId | null;
  readonly release: string | null;
  readonly files: readonly string[];
  /** When its log ends. */
  readonly state: ServerState;
  readonly lastSeen: string | null;
  /** The root exception of its last fatal error, even if it has run since. */
  readonly lastFatal: (Place & { readonly message: string; readonly time: string | null }) | null;
  /** Its log has only lines of level WARN and above. */
  readonly lacksInfo: boolean;
}

/** The place is that of the first. */
export interface LoggedError extends Remark {
  readonly exception: string | null;
  readonly count: number;
  readonly lastTime: string | null;
}

export interface Remark extends Place {
  /** Whose line it is. */
  readonly server: ServerId | null;
  readonly message: string;
}

export interface Finding extends Remark {
  readonly kind: FindingKind;
  /** The other servers that it is about. */
  readonly peers: readonly ServerId[];
  /** The root of the stack trace under its line. */
  readonly exception: string | null;
  readonly advice: string;
  /** Such as `ZOOKEEPER-2164`. */
  readonly issue: string | null;
  /** False if the log shows that it has passed. */
  readonly ongoing: boolean;
}

export interface Election {
  readonly began: Remark & { readonly cause: ElectionCause; readonly time: string | null };
  /** Why the leader before it was lost, if a log says. */
  readonly lost: (Remark & { readonly reason: LossReason }) | null;
  /** What each candidate had, best first. */
  readonly proposals: readonly { readonly id: ServerId; readonly epoch: number; readonly zxid: string }[];
  /** False for a last election that has not ended. */
  readonly established: boolean;
  readonly leader: ServerId | null;
  readonly epoch: number | null;
  /** What set the winner apart from the best candidate that it beat, if the logs show one. */
  readonly won: { readonly over: ServerId; readonly by: 'epoch' | 'zxid' | 'id' | 'weight' | 'rule' } | null;
  /** On one server's clock. For an election that has not ended, up to the end of that server's log. */
  readonly leaderless: { readonly ms: number; readonly server: ServerId | null } | null;
  /** Decisions that came to nothing. */
  readonly failedDecisions: readonly FailedDecisions[];
  /** Who is seen to lead, follow or observe in this term; in an election that has not ended, to take part. */
  readonly joined: readonly ServerId[];
  readonly absent: readonly ServerId[];
  /** The arguments of `flecheck` that explore the same start state, and the servers whose data they guess. */
  readonly check: { readonly args: readonly string[]; readonly guessed: readonly ServerId[] } | null;
}

export type ElectionCause = 'start' | 'leader-lost' | 'quorum-lost' | 'zxid-rollover' | 'unknown';

export type LossReason =
  'fatal-error' | 'shutdown' | 'jvm-pause' | 'slow-fsync' | 'error' | 'timeout' | 'closed';

export interface FailedDecisions extends Place {
  readonly server: ServerId | null;
  readonly leader: ServerId | null;
  readonly count: number;
}
