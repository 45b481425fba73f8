import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { changeIn, type Property, worldOf } from '../../../spec/properties/property.js';
import { isWitness } from '../../checker/verdicts.js';

/** Whether the property is witnessed by this step, or by the state that it ends in. */
export function witnessedBy(property: Property, transition: Transition, setup: Setup): boolean {
  return isWitness(property, worldOf(transition.after, setup), property.when && changeIn(transition));
}
