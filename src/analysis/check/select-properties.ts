import type { Until } from '../../../spec/cluster/setup.js';
import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES, RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import { InputError } from '../../text/input-error.js';
import type { Job } from './job.js';

/** The properties that apply and that the job asks for. */
export function selectProperties(
  { properties: only = [], skip = [] }: Job,
  until: Until,
  quorumIsUp: boolean,
  added: readonly Property[],
): { properties: Property[]; checksRecovery: boolean } {
  const hasHandshake = until === 'established';
  const applicable = [...ELECTION_PROPERTIES, ...(hasHandshake ? HANDSHAKE_PROPERTIES : []), ...added];
  const names = [...applicable, ...(hasHandshake && quorumIsUp ? [RECOVERS] : [])].map(({ name }) => name);
  const ofHandshake = [...HANDSHAKE_PROPERTIES, RECOVERS].map(({ name }) => name);

  for (const [flag, given] of [
    ['--property', only],
    ['--skip', skip],
  ] as const) {
    const stranger = given.find((name) => !names.includes(name) && !ofHandshake.includes(name));
    if (stranger !== undefined)
      throw new InputError(`${flag}: there is no "${stranger}"; the properties are ${names.join(', ')}`);
  }
  const inapplicable = only.find((name) => !names.includes(name));
  if (inapplicable) {
    const lacks = hasHandshake ? 'a quorum that is up' : 'the handshake, which --until elected leaves out';
    throw new InputError(`--property: ${inapplicable} needs ${lacks}`);
  }
  const wanted = (only.length > 0 ? only : names).filter((name) => !skip.includes(name));
  if (wanted.length === 0) throw new InputError('--skip: no property is left to check');
  return {
    properties: applicable.filter(({ name }) => wanted.includes(name)),
    checksRecovery: wanted.includes(RECOVERS.name),
  };
}
