import type { Verdict } from '../documents/verdict-schema.js';
import type { Property, Protocol, Types, Witness } from './protocol.js';

export interface Result<T extends Types> extends Pick<Property<T>, 'name' | 'kind' | 'claim'> {
  readonly verdict: Verdict;
  readonly trace?: T['trace'];
}

/** Whether this state, or the step into it, is what a search is looking for: a violation or an example. */
export function isWitness<T extends Types>(
  property: Property<T>,
  world: T['world'],
  change?: T['change'],
): boolean {
  if (property.when && !(change && property.when(change))) return false;
  return property.test(world, property.when && change) === (property.kind === 'sometimes');
}

/** `isCovered` says that every state was searched, and that nothing was met which might be a witness. */
export function resultOf<T extends Types>(
  protocol: Protocol<T>,
  property: Property<T>,
  witness: Witness<T> | undefined,
  isCovered: boolean,
): Result<T> {
  const { name, kind, claim } = property;
  const verdict = verdictOf(kind, witness !== undefined, isCovered);
  return { name, kind, claim, verdict, ...(witness && { trace: protocol.traceOf(property, witness) }) };
}

export function verdictOf(kind: string, hasWitness: boolean, isCovered: boolean): Verdict {
  if (hasWitness) return kind === 'sometimes' ? 'possible' : 'violated';
  if (!isCovered) return 'incomplete';
  return kind === 'sometimes' ? 'unreachable' : 'holds';
}
