// Between ensembles, configurations and changes, and their JSON.

import type { MembershipChange } from '../../spec/membership/change.js';
import type { Configuration } from '../../spec/server/configuration.js';
import { type Ensemble, sortIds } from '../../spec/server/ensemble.js';
import { zxidFromHex, zxidToHex } from '../../spec/server/zxid.js';
import type { TraceChange, TraceConfiguration, TraceEnsemble } from './ensemble-schema.js';

export function encodeEnsemble({ voters, observers, groups, oracle }: Ensemble): TraceEnsemble {
  return {
    voters: [...voters],
    observers: [...observers],
    ...(groups && { groups: groups.map(({ id, members }) => ({ id, members: [...members] })) }),
    ...(oracle && { oracle }),
  };
}

/** Equal ensembles come out as equal values. */
export function decodeEnsemble({ voters, observers, groups, oracle }: Ensemble): Ensemble {
  return {
    voters: sortIds(voters),
    observers: sortIds(observers),
    ...(groups && { groups }),
    ...(oracle && { oracle }),
  };
}

export function encodeConfiguration({ version, ensemble }: Configuration): TraceConfiguration {
  return { ...encodeEnsemble(ensemble), version: zxidToHex(version) };
}

export function decodeConfiguration(config: TraceConfiguration): Configuration {
  return { version: zxidFromHex(config.version), ensemble: decodeEnsemble(config) };
}

export function encodeChange({ by, from, to, joiners, order }: MembershipChange): TraceChange {
  return {
    ...{ by, from: encodeEnsemble(from), to: encodeEnsemble(to) },
    ...(joiners && { joiners }),
    ...(order && { order: [...order] }),
  };
}

export function decodeChange(change: TraceChange): MembershipChange {
  return { ...change, from: decodeEnsemble(change.from), to: decodeEnsemble(change.to) };
}
