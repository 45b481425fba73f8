import type { MembershipChange } from '../membership/change.js';
import type { MembershipEvent } from '../membership/events.js';
import type { OracleContext } from '../oracle/verifier.js';
import type { ServerId } from '../server/ensemble.js';
import type { Quorum } from '../server/quorum.js';
import type { Leader, Learner } from '../server/roles.js';
import type { View } from '../server/server.js';
import type { SyncMode } from '../server/session.js';
import type { Wire } from '../wire/wire.js';
import type { HandshakeRules, Reaction } from './rules.js';

export interface HandshakeContext extends OracleContext {
  /** In a joint step, the leader's. */
  readonly rules: HandshakeRules & OracleContext['rules'];
  /** Any server's own rules, which in a mix of releases may differ. */
  rulesOf(view: View): HandshakeRules;
  /** While a configuration is pending, `quorum` takes both, and this is the active one's. */
  readonly activeQuorum?: Quorum;
  readonly change?: MembershipChange;
  /** Absent where every server reads just what was sent. */
  readonly wire?: Wire;
}

/** A leader's own step, or a joint step of a learner and its leader. It writes to at most one disk. */
export interface HandshakeStep {
  readonly leader: Leader;
  readonly learner?: Learner;
  readonly event: HandshakeEvent;
}

/** Plain JSON, so zxids are hex strings. */
export type HandshakeEvent =
  | Extract<MembershipEvent, { kind: 'turned-away' }>
  | {
      readonly kind: 'epoch-reported';
      readonly epoch: number;
      readonly result: 'waiting' | 'fixed' | 'late';
      readonly reaction?: Reaction;
    }
  | {
      readonly kind: 'epoch-answered';
      readonly epoch: number;
      readonly result: 'accepted' | 'repeated' | 'refused';
    }
  | { readonly kind: 'epoch-acked'; readonly result: 'counted' | 'quorum' | 'not-counted' | 'ahead' | 'late' }
  | { readonly kind: 'synced'; readonly mode: SyncMode; readonly zxid: string; readonly stored: boolean }
  | { readonly kind: 'history-stored'; readonly zxid: string }
  | { readonly kind: 'epoch-stored'; readonly epoch: number }
  | { readonly kind: 'new-leader-acked'; readonly late: boolean }
  | { readonly kind: 'established'; readonly epoch: number; readonly quorum: readonly ServerId[] }
  | { readonly kind: 'up-to-date'; readonly epoch: number }
  | { readonly kind: 'proposed'; readonly zxid: string }
  | { readonly kind: 'rolled-over'; readonly losesOwnVotes?: true }
  | { readonly kind: 'logged'; readonly zxid: string }
  | { readonly kind: 'write-acked'; readonly zxid: string }
  | { readonly kind: 'committed'; readonly zxid: string; readonly quorum: readonly ServerId[] };
