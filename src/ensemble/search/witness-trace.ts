import { restartsOf } from '../../../spec/calm/restarts.js';
import { type CalmRun, settle, startOfCalm } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Transition } from '../../../spec/cluster/cluster.js';
import { makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { RECOVERS, REFUSES_TO_BOOT } from '../../../spec/properties/handshake.js';
import { type Property, worldOf } from '../../../spec/properties/property.js';
import { REPLICAS_AGREE } from '../../../spec/properties/replication.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Plan } from '../job/plan.js';
import { witnessedBy } from '../model/witnessed-by.js';
import { diagnose, diagnoseDisagreement, refusalOf } from '../traces/diagnosis.js';
import { recordTrace } from '../traces/record.js';
import { takeInOrder } from '../traces/take-in-order.js';
import type { Witness } from './findings.js';

type Rendering = Pick<Plan, 'ruleSet' | 'budgets' | 'connectionFaults'>;

/** The witness's steps on the unreduced spec, on ordered links if it can. Null if they do not show it. */
export function stepsOf(
  property: Property,
  { start, actions }: Witness,
  ruleSet: RunRules,
): Transition[] | null {
  const shows = ({ transitions, setup }: Walk): boolean =>
    transitions.length > 0 && witnessedBy(property, transitions[transitions.length - 1], setup);
  const inOrder = begin(start, ruleSet);
  if (inOrder.setup.network !== 'tcp' && takeInOrder(inOrder, actions)) {
    if (shows(inOrder)) return inOrder.transitions;
    // A message that is delivered early may begin a finalize wait, which then has to end.
    for (const { view } of inOrder.cluster.servers.filter(({ ballots }) => ballots.wait === 'finalizing'))
      if (inOrder.take({ action: 'finalize', server: view.id }) && shows(inOrder)) return inOrder.transitions;
  }
  const asFound = begin(start, ruleSet);
  return asFound.takeAll(actions) && shows(asFound) ? asFound.transitions : null;
}

export function traceOf(property: Property, witness: Witness, rendering: Rendering): Trace {
  const { ruleSet, budgets, connectionFaults } = rendering;
  const { start } = witness;
  const transitions = stepsOf(property, witness, ruleSet);
  if (!transitions) throw new Error(`the steps found for ${property.name} do not show it`);
  const { name, kind, claim } = property;
  const diagnosis = diagnosisOf(
    property,
    transitions[transitions.length - 1],
    makeSetup(start.conditions, ruleSet),
  );
  const why = diagnosis && { diagnosis };
  return recordTrace(
    { property: name, kind, claim, ...why, searchFrom: start.prefix.length },
    { start, ruleSet, budgets, connectionFaults, transitions },
  );
}

function diagnosisOf(property: Property, { step, after }: Transition, setup: Setup): string | undefined {
  if (property === REFUSES_TO_BOOT) return `${refusalOf(step.server.view)}.`;
  return property === REPLICAS_AGREE ? diagnoseDisagreement(worldOf(after, setup)) : undefined;
}

/** The witness's steps, up to where the faults stop. */
export function beforeCalm({ start, actions, stopped = [] }: Witness, ruleSet: RunRules): Walk {
  const walk = begin(start, ruleSet);
  const crashes = stopped.map((server): Action => ({ action: 'crash', server }));
  if (!walk.takeAll([...actions, ...crashes]) || !walk.takeAll(restartsOf(walk.cluster, walk.setup)))
    throw new Error('the steps found for a failure to recover are not possible');
  return walk;
}

export function calmRunOf(
  witness: Witness,
  ruleSet: RunRules,
): { before: Transition[]; calm: CalmRun; setup: Setup } {
  const { setup, cluster, transitions: before } = beforeCalm(witness, ruleSet);
  const { schedule, calmOrder = setup.ids } = witness;
  if (!schedule) return { before, calm: settle(startOfCalm(cluster, setup), { ...setup, calmOrder }), setup };
  const walk = new Walk(cluster, setup);
  if (!walk.takeAll(schedule.actions))
    throw new Error('the steps found for a calm schedule are not possible');
  const { loop } = schedule;
  const end = loop === undefined ? 'stuck' : 'cycle';
  return { before, calm: { end, loop, transitions: walk.transitions, cluster: walk.cluster }, setup };
}

export function recoveryTraceOf(witness: Witness, { ruleSet, budgets, connectionFaults }: Rendering): Trace {
  const { start, stopped = [], calmOrder } = witness;
  const { before, calm, setup } = calmRunOf(witness, ruleSet);
  const heading = {
    property: RECOVERS.name,
    kind: RECOVERS.kind,
    claim: RECOVERS.claim,
    diagnosis: diagnose(calm, setup),
    searchFrom: start.prefix.length,
    stopped: [...stopped],
    calmFrom: before.length,
    ...(calmOrder && { calmOrder: [...calmOrder] }),
    ...(witness.schedule && { calmChosen: true as const }),
    ...(calm.loop !== undefined && { loop: before.length + calm.loop }),
  };
  return recordTrace(heading, {
    start,
    ruleSet,
    budgets,
    connectionFaults,
    transitions: [...before, ...calm.transitions],
  });
}
