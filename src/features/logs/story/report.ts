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
  };
  readonly servers: readonly {
    readonly id: ServerId | null;
    readonly release: string | null;
    readonly files: readonly string[];
  }[];
  readonly warnings: readonly string[];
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
  readonly advice: string;
  /** Such as `ZOOKEEPER-2164`. */
  readonly issue: string | null;
  /** False if the log shows that it has passed. */
  readonly ongoing: boolean;
}

export interface Election {
  readonly began: Remark & { readonly cause: ElectionCause; readonly time: string | null };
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

export interface FailedDecisions extends Place {
  readonly server: ServerId | null;
  readonly leader: ServerId | null;
  readonly count: number;
}
