import type { ServerId } from '../server/ensemble.js';

/** Plain JSON, so a version is a zxid in hex. */
export type MembershipEvent =
  | { readonly kind: 'config-adopted'; readonly version: string }
  | { readonly kind: 'config-proposed'; readonly version: string }
  | { readonly kind: 'config-seen'; readonly version: string }
  | {
      readonly kind: 'config-activated';
      readonly version: string;
      /** Whom it now leads or joins anew with no election, or null if its session goes on. */
      readonly turnsTo: ServerId | null;
    }
  | { readonly kind: 'handed-over'; readonly leader: ServerId }
  | { readonly kind: 'turned-away'; readonly why: 'config-ahead' | 'unknown-leader' }
  | { readonly kind: 'restarted'; readonly running: boolean };
