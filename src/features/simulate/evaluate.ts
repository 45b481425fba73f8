// Whether a run shows a property. The search and the shrinking ask the same questions.

import { type Symptom, symptomsOf } from '../../../spec/bugs/known.js';
import { canServe, restartsOf } from '../../../spec/calm/restarts.js';
import { type CalmRun, settle, startOfCalm } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Cluster, Transition } from '../../../spec/cluster/cluster.js';
import { type Budgets, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { changeIn, type Property, worldOf } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isRunning } from '../../../spec/server/server.js';
import { isWitness } from '../../checker/verdicts.js';

/** Those of the properties that this step, or the state that it leads to, is a witness of. */
export function shownBy(properties: readonly Property[], transition: Transition, setup: Setup): Property[] {
  const { before, after } = transition;
  const change = changeIn(transition);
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

/** What came of testing `recovers` at the end of a run. */
export interface RecoveryTest {
  /** `open` is a calm run too long to give an answer. */
  readonly end: 'settled' | 'failed' | 'open';
  readonly symptoms: readonly Symptom[];
  readonly stopped: readonly ServerId[];
  /** The steps before the calm schedule, which stop servers or start them, and let the oracle catch up. */
  readonly prelude: readonly Transition[];
  readonly calm: CalmRun;
}

/**
 * Stops the `spare` servers, or starts the crashed ones if too few are running, and then runs the calm
 * schedule. Null if stopping them would leave no quorum.
 */
export function testRecovery(
  cluster: Cluster,
  spare: readonly ServerId[],
  setup: Setup,
): RecoveryTest | null {
  const running = runningIn(cluster);
  const stopped = running.filter((id) => spare.includes(id));
  const survivors = running.filter((id) => !spare.includes(id));
  const crashes = stopped.map((server): Action => ({ action: 'crash', server }));
  const views = cluster.servers.map(({ view }) => view);
  if (stopped.length > 0 && !canServe(survivors, views, setup)) return null;
  const prelude = new Walk(cluster, setup);
  if (!prelude.takeAll(crashes) || !prelude.takeAll(restartsOf(prelude.cluster, setup))) return null;
  const calm = settle(startOfCalm(prelude.cluster, setup), setup);
  const ends = { settled: 'settled', 'out-of-steps': 'open', stuck: 'failed', cycle: 'failed' } as const;
  return {
    end: ends[calm.end],
    symptoms: symptomsOf(calm, setup),
    stopped,
    prelude: prelude.transitions,
    calm,
  };
}
