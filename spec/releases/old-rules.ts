import { idIgnoresEpoch } from './old-election.js';
import type { Layer, Overrides, Rules } from './rule-set.js';

/** An export of one of the `old-` files beside this one. */
export type OldRules = Partial<Rules> | Overrides;

/** All are vetted but one: under `idIgnoresEpoch` two votes can beat each other, so it is no order. */
export function layerOf(old: OldRules): Layer {
  return { overrides: typeof old === 'function' ? old : () => old, vetted: old !== idIgnoresEpoch };
}
