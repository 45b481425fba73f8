import type { Rules } from '../releases/rule-set.js';
import type { Disk } from '../server/disk.js';
import { type ServerId, serverIds } from '../server/ensemble.js';
import type { Action } from './action.js';
import { type Cluster, coldCluster, perform, type Transition } from './cluster.js';
import { type Conditions, makeSetup, NO_FAULTS, type Setup } from './setup.js';

/** Where a search begins: disks, and the real steps that lead on from them. Plain data. */
export interface Start {
  readonly conditions: Conditions;
  /** In id order. */
  readonly disks: readonly Disk[];
  readonly prefix: readonly Action[];
}

export interface Begun {
  readonly setup: Setup;
  readonly transitions: readonly Transition[];
  /** The prefix's faults are not charged to the search's budgets. */
  readonly cluster: Cluster;
}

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

export function begin({ conditions, disks, prefix }: Start, rules: Rules): Begun {
  const setup = makeSetup(conditions, rules);
  const transitions: Transition[] = [];
  let cluster = coldCluster(setup, disks);
  for (const action of prefix) {
    const transition = perform(cluster, action, setup);
    if (!transition)
      throw new Error(`the start state has an impossible ${action.action} of ${action.server}`);
    transitions.push(transition);
    cluster = transition.after;
  }
  return { setup, transitions, cluster: { ...cluster, spent: NO_FAULTS } };
}
