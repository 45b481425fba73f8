import { type Ensemble, type ServerId, serverIds } from '../election/ensemble.js';
import { type Quorum, quorumOf } from '../election/quorum.js';
import type { Zxid } from '../election/zxid.js';
import type { Rules } from '../releases/rule-set.js';

export type Network = 'any' | 'fifo';
export type Until = 'elected' | 'established';

export const FAULTS = ['crashes', 'giveUps', 'writes', 'wipes'] as const;
export type Fault = (typeof FAULTS)[number];
export type Budgets = Readonly<Record<Fault, number>>;
export const NO_FAULTS: Budgets = { crashes: 0, giveUps: 0, writes: 0, wipes: 0 };

/** What one server goes by. */
export interface Context {
  readonly rules: Rules;
  readonly quorum: Quorum;
  readonly until: Until;
}

/** The facts of a run that no step changes. */
export interface Conditions {
  readonly ensemble: Ensemble;
  readonly network: Network;
  readonly until: Until;
  /** Servers that never start. */
  readonly down: readonly ServerId[];
  /** What was committed before the run. */
  readonly committed: Zxid;
}

export interface Setup extends Conditions {
  /** Every server, in id order, which is also the order of every list of servers. */
  readonly ids: readonly ServerId[];
  /** The real quorum, which the properties go by. */
  readonly quorum: Quorum;
  contextOf(id: ServerId): Context;
}

export function makeSetup({ ensemble, network, until, down, committed }: Conditions, rules: Rules): Setup {
  const quorum = quorumOf(ensemble);
  const context: Context = { rules, quorum, until };
  return {
    ensemble,
    network,
    until,
    down,
    committed,
    ids: serverIds(ensemble),
    quorum,
    contextOf: () => context,
  };
}

/** The highest zxid that a quorum has reached: the most that can have been committed. */
export function highestQuorumZxid(quorum: Quorum, zxidOf: (id: ServerId) => Zxid): Zxid {
  const reached = quorum.voters
    .map(zxidOf)
    .filter((zxid) => quorum.contains(quorum.voters.filter((id) => zxidOf(id) >= zxid)));
  return [0n, ...reached].sort((a, b) => Number(b - a))[0];
}
