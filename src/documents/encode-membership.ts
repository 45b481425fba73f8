// Between ensembles, configurations and changes, and their JSON.

import type { MembershipChange } from '../../spec/membership/change.js';
import type { Configuration } from '../../spec/server/configuration.js';
import { type Ensemble, sortIds } from '../../spec/server/ensemble.js';
import { zxidFromHex, zxidToHex } from '../../spec/server/zxid.js';
import type { TraceChange, TraceConfiguration, TraceEnsemble } from './ensemble-schema.js';

/** An ensemble is plain data, so one copy serves both ways. Equal ensembles come out as equal values. */
export function copyEnsemble({ voters, observers, groups, oracle }: Ensemble): TraceEnsemble {
  return {
    voters: sortIds(voters),
    observers: sortIds(observers),
    ...(groups && { groups: groups.map(({ id, members }) => ({ id, members: [...members] })) }),
    ...(oracle && { oracle }),
  };
}

export function encodeConfiguration({ version, ensemble }: Configuration): TraceConfiguration {
  return { ...copyEnsemble(ensemble), version: zxidToHex(version) };
}

export function decodeConfiguration(config: TraceConfiguration): Configuration {
  return { version: zxidFromHex(config.version), ensemble: copyEnsemble(config) };
}

export function copyChange({ by, from, to, joiners, order }: MembershipChange): TraceChange {
  return {
    ...{ by, from: copyEnsemble(from), to: copyEnsemble(to) },
    ...(joiners && { joiners }),
    ...(order && { order: [...order] }),
  };
}
