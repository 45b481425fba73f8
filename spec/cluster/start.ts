import type { RunRules } from '../releases/mix.js';
import type { Disk } from '../server/disk.js';
import { type ServerId, serverIds } from '../server/ensemble.js';
import type { Action } from './action.js';
import { coldCluster } from './cluster.js';
import { type Conditions, makeSetup, NO_FAULTS } from './setup.js';
import { Walk } from './walk.js';

/** Where a search begins: disks, and the real steps that lead on from them. Plain data. */
export interface Start {
  readonly conditions: Conditions;
  /** In id order. */
  readonly disks: readonly Disk[];
  readonly prefix: readonly Action[];
}

/** What `begin` gives, for those that only read it. */
export type Begun = Readonly<Pick<Walk, 'setup' | 'transitions' | 'cluster'>>;

/**
 * The voters by their zxids at the start, lowest first, and then the observers in the same way. Between equal
 * zxids ids decide. Servers that never start come before all, wherever their zxids would put them.
 */
export function rankOrder({ conditions: { ensemble, down }, disks }: Start): ServerId[] {
  const servers = serverIds(ensemble).map((id, at) => ({
    id,
    zxid: disks[at].zxid,
    runs: Number(!down.includes(id)),
    votes: Number(ensemble.voters.includes(id)),
  }));
  return servers
    .sort(
      (a, b) => a.runs - b.runs || b.votes - a.votes || (a.runs && Number(a.zxid - b.zxid)) || a.id - b.id,
    )
    .map(({ id }) => id);
}

/** A walk that has taken the prefix. The prefix's faults are not charged to the search's budgets. */
export function begin({ conditions, disks, prefix }: Start, ruleSet: RunRules): Walk {
  const setup = makeSetup(conditions, ruleSet);
  const walk = new Walk(coldCluster(setup, disks), setup);
  for (const action of prefix)
    if (!walk.take(action))
      throw new Error(`the start state has an impossible ${action.action} of ${action.server}`);
  walk.cluster = { ...walk.cluster, spent: NO_FAULTS };
  return walk;
}
