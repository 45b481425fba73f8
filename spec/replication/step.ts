import type { HandshakeContext, HandshakeEvent } from '../handshake/step.js';
import type { ServerId } from '../server/ensemble.js';
import type { Packet } from '../server/replica.js';
import type { Leader } from '../server/roles.js';
import type { View } from '../server/server.js';
import type { ReplicationRules } from './rules.js';

export interface ReplicationContext extends HandshakeContext {
  readonly rules: HandshakeContext['rules'] & ReplicationRules;
  rulesOf(view: View): ReplicationContext['rules'];
  /** Servers that never start. */
  readonly down: readonly ServerId[];
}

export interface ReplicationStep {
  readonly view: View;
  /** After a learner's step that changes its link. */
  readonly leader?: Leader;
  readonly event: ReplicationEvent | HandshakeEvent;
  readonly hazards?: readonly Hazard[];
}

/** Why a server threw an exception, or exited. */
export const FAILURES = [
  'bare-commit',
  'gap-in-sync',
  'new-leader-ack-misread',
  'trunc-past-log',
  'commit-skips',
] as const;
export type Failure = (typeof FAILURES)[number];

/** Those of `spec/cluster/hazards.ts` that a step of this depth can have. */
export type Hazard =
  | Failure
  | 'ack-before-history'
  | 'acked-write-truncated'
  | 'epoch-before-history'
  | 'hole-in-committed-log'
  | 'hole-in-log'
  | 'logged-after-session'
  | 'memory-ahead-of-log'
  | 'memory-behind-log'
  | 'not-fast-forwarded'
  | 'observer-epoch-before-history'
  | 'partial-diff-kept'
  | 'partial-snap-kept'
  | 'partial-trunc-kept'
  | 'snapshot-above-trunc'
  | 'trunc-target-absent';

/** Plain JSON, so zxids are hex strings. */
export type ReplicationEvent =
  | { readonly kind: 'sync-begun'; readonly mode: 'diff' | 'trunc' | 'snap'; readonly zxid: string }
  | { readonly kind: 'sync-refused' }
  | { readonly kind: 'packet-read'; readonly type: Packet['type']; readonly zxid?: string }
  | { readonly kind: 'new-leader-ack-sent' }
  | { readonly kind: 'ack-misread'; readonly zxid: string }
  | { readonly kind: 'applied'; readonly zxid: string }
  | { readonly kind: 'failed'; readonly why: Failure; readonly exits: boolean };
