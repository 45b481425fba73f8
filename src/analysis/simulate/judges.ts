// Whether a run shows a property. The search and the shrinking ask the same questions.
import { isKnown4040 } from '../../../spec/bugs/known.js';
import type { Action } from '../../../spec/cluster/action.js';
import { type Cluster, serverOf, type Transition } from '../../../spec/cluster/cluster.js';
import { type CalmRun, settle, startOfCalm } from '../../../spec/cluster/settle.js';
import { type Budgets, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/election/ensemble.js';
import { includesQuorum } from '../../../spec/election/quorum.js';
import { isRunning } from '../../../spec/election/server.js';
import { changeOf, isWitness, type Property, worldOf } from '../../../spec/properties/property.js';
import { takeAll } from '../check/witness-trace.js';

/** Those of the properties that this step, or the state that it leads to, is a witness of. */
export function shownBy(properties: readonly Property[], transition: Transition, setup: Setup): Property[] {
  const { before, step, after } = transition;
  const actors = [step.server, step.peer].flatMap((next) => (next && serverOf(before, next.view.id)) ?? []);
  const change = changeOf(actors, step);
  // Most steps change nothing that a property can see.
  if (!change && before.history === after.history) return [];
  const world = worldOf(after, setup);
  return properties.filter((property) => isWitness(property, world, change));
}

export function isWithin(budgets: Budgets, { spent }: Cluster): boolean {
  return FAULTS.every((fault) => spent[fault] <= budgets[fault]);
}

export function runningIn({ servers }: Cluster): ServerId[] {
  return servers.filter(({ view }) => isRunning(view)).map(({ view }) => view.id);
}

export interface Aftermath {
  /** `known` is the cycle that today's releases have. `open` is a calm run too long to give an answer. */
  readonly end: 'settled' | 'failed' | 'known' | 'open';
  readonly stopped: readonly ServerId[];
  readonly stops: readonly Transition[];
  readonly calm: CalmRun;
}

/** The calm schedule once the spare servers are stopped. Null if that leaves no quorum. */
export function aftermathOf(cluster: Cluster, spare: readonly ServerId[], setup: Setup): Aftermath | null {
  const running = runningIn(cluster);
  const stopped = running.filter((id) => spare.includes(id));
  const survivors = running.filter((id) => !spare.includes(id));
  const crashes = stopped.map((server): Action => ({ action: 'crash', server }));
  const stops = includesQuorum(setup.quorum, survivors) && takeAll(cluster, crashes, setup);
  if (!stops) return null;
  const calm = settle(startOfCalm(stops.at(-1)?.after ?? cluster, setup), setup);
  const failure = isKnown4040(calm) ? 'known' : 'failed';
  const end = ({ settled: 'settled', 'out-of-steps': 'open', stuck: failure, cycle: failure } as const)[
    calm.end
  ];
  return { end, stopped, stops, calm };
}
