import type { ServerId } from '../../../spec/server/ensemble.js';

/** What a search of `tcp` could neither rule out nor reach by real steps. */
export interface Unconfirmed {
  /** By name, each with the reason. */
  readonly properties: Map<string, string>;
  readonly outcomes: Set<string>;
  readonly established: Set<ServerId>;
  /** Steps were left untaken, so there may be more than these. */
  isBounded: boolean;
}

export function nothingUnconfirmed(): Unconfirmed {
  return { properties: new Map(), outcomes: new Set(), established: new Set(), isBounded: false };
}

export function mergeUnconfirmed(earlier: Unconfirmed | undefined, later: Unconfirmed): Unconfirmed {
  if (!earlier) return later;
  return {
    properties: new Map([...later.properties, ...earlier.properties]),
    outcomes: new Set([...earlier.outcomes, ...later.outcomes]),
    established: new Set([...earlier.established, ...later.established]),
    isBounded: earlier.isBounded || later.isBounded,
  };
}
