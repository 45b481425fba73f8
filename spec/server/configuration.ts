import type { Disk } from './disk.js';
import { type Ensemble, type ServerId, sortIds } from './ensemble.js';
import { includesQuorum, type Quorum, quorumOf } from './quorum.js';
import type { View } from './server.js';
import type { Zxid } from './zxid.js';

/** A `QuorumVerifier`. Its version is 0 in a file that a person wrote, and otherwise a zxid. */
export interface Configuration {
  readonly version: Zxid;
  readonly ensemble: Ensemble;
}

/** A `non-voter` is not in its own configuration. It follows as a voter does, and proposes nobody. */
export type Role = 'voter' | 'observer' | 'non-voter';

export function roleOf({ id, disk }: View, quorum: Quorum): Role {
  const ensemble = disk.config?.ensemble;
  if ((ensemble ?? quorum).voters.includes(id)) return 'voter';
  return !ensemble || ensemble.observers.includes(id) ? 'observer' : 'non-voter';
}

export function isMember(id: ServerId, { voters, observers }: Ensemble): boolean {
  return voters.includes(id) || observers.includes(id);
}

export function versionOf(config: Configuration | undefined): Zxid {
  return config?.version ?? 0n;
}

/** `getLastSeenQuorumVerifier`. */
export function lastSeen({ config, pending }: Disk): Configuration | undefined {
  return pending ?? config;
}

/** Leaves a pending configuration out unless it is the newer, so that equal disks are equal values. */
export function withConfigs(disk: Disk, config?: Configuration, pending?: Configuration): Disk {
  const { config: _config, pending: _pending, ...data } = disk;
  return { ...data, ...(config && { config }), ...(versionOf(pending) > versionOf(config) && { pending }) };
}

export function quorumsOf(
  active: Ensemble,
  pending?: Ensemble,
): { readonly quorum: Quorum; readonly activeQuorum: Quorum } {
  const activeQuorum = quorumOf(active);
  return {
    quorum: pending ? jointQuorum(activeQuorum, quorumOf(pending)) : activeQuorum,
    activeQuorum,
  };
}

/** `SyncedLearnerTracker`, while a configuration is pending: it takes a quorum of each. */
function jointQuorum(active: Quorum, pending: Quorum): Quorum {
  return Object.freeze({
    voters: Object.freeze(sortIds(new Set([...active.voters, ...pending.voters]))),
    oracle: false,
    weight: active.weight,
    contains(ids: Iterable<ServerId>): boolean {
      const given = [...ids];
      return includesQuorum(active, given) && includesQuorum(pending, given);
    },
  });
}
