export type OracleEvent =
  | { readonly kind: 'granted' }
  | { readonly kind: 'revoked' }
  | { readonly kind: 'follower-added' }
  | { readonly kind: 'follower-dropped' }
  /** A leader that is alone needs its oracle again. `committed` has the zxids that it revalidates, in hex. */
  | { readonly kind: 'ticked'; readonly committed: readonly string[] };
