export type ServerId = number;

/** Who takes part, as plain data: the `server`, `group` and `weight` lines of a `zoo.cfg`. */
export interface Ensemble {
  /** In rising order, as are the observers. */
  readonly voters: readonly ServerId[];
  readonly observers: readonly ServerId[];
  /** Present for a hierarchical quorum, absent for a plain majority. */
  readonly groups?: readonly Group[];
  /** `oraclePath` is set. Whether the oracle ever grants is up to the run's policy. */
  readonly oracle?: boolean;
}

export interface Group {
  readonly id: number;
  /** A member need not be a voter: its weight then counts in the total and can never be cast. */
  readonly members: readonly { readonly id: ServerId; readonly weight: number }[];
}

export function majorityEnsemble(size: number): Ensemble {
  return { voters: Array.from({ length: size }, (_, index) => index + 1), observers: [] };
}

/** Voters and observers together, in id order. */
export function serverIds(ensemble: Ensemble): ServerId[] {
  return sortIds([...ensemble.voters, ...ensemble.observers]);
}

export function sortIds(ids: Iterable<ServerId>): ServerId[] {
  return [...ids].sort((a, b) => a - b);
}

/** A sorted list of ids used as a set, so that equal sets are equal values. */
export function withId(ids: readonly ServerId[], id: ServerId): readonly ServerId[] {
  return ids.includes(id) ? ids : sortIds([...ids, id]);
}
