import type { ServerId } from '../server/ensemble.js';

/** What an election step did, and why. Plain JSON, so that a trace can hold it as it is. */
export type ElectionEvent = Delivery & ElectionOutcome;

/** What may happen to a delivered notification before the loop handles it. */
export interface Delivery {
  readonly reply?: 'to-non-voter' | 'while-looking' | 'when-decided';
  /** It ended the finalize wait. */
  readonly interrupted?: boolean;
  /** It brought this newer version of a configuration with the same members. */
  readonly newVersion?: string;
}

export type ElectionOutcome =
  | { readonly kind: 'started'; readonly round: number }
  | { readonly kind: 'not-queued'; readonly why: 'non-voter' | 'decided' | 'stopped' }
  | { readonly kind: 'discarded' }
  | { readonly kind: 'ignored'; readonly why: 'invalid-candidate' | 'no-data' | 'lower-round' | 'observer' }
  | Counted
  | { readonly kind: 'noted'; readonly sameRound: boolean }
  | Decided
  | { readonly kind: 'timed-out'; readonly resent: boolean };

/** A LOOKING vote went into `recvset`. */
export interface Counted {
  readonly kind: 'counted';
  readonly round: 'higher' | 'equal';
  readonly adopted: boolean;
  /** What set it apart from the incumbent. `rule` means that a changed rule overruled the usual order. */
  readonly basis: 'epoch' | 'zxid' | 'id' | 'weight' | 'same' | 'rule';
  /** Who agrees with the proposal, if that began the finalize wait. */
  readonly quorum: readonly ServerId[] | null;
}

export interface Decided {
  readonly kind: 'decided';
  readonly how: 'finalize' | 'at-once' | 'same-round' | 'out-of-election' | 'oracle';
  /** Null if changed rules let an observer decide for its empty vote. */
  readonly leader: ServerId | null;
  /** Who agreed, in the tally that it decided on. */
  readonly quorum: readonly ServerId[];
  /** For a server that decides to lead: whose votes for it it has received since it began to look. */
  readonly supporters: readonly ServerId[];
  /** Those who agreed are a quorum only by its oracle's grant. */
  readonly granted?: true;
}
