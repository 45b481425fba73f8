import type { Action } from '../../../spec/cluster/action.js';
import {
  type Cluster,
  perform,
  sameEnvelope,
  sameLink,
  type Transition,
} from '../../../spec/cluster/cluster.js';
import { type CalmRun, settle, startOfCalm } from '../../../spec/cluster/settle.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { type Property, witnessedBy } from '../../../spec/properties/property.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { recordTrace } from '../../trace/record.js';
import type { Trace } from '../../trace/trace-schema.js';
import { diagnose } from '../recovery/diagnosis.js';
import type { Witness } from './findings.js';
import type { Plan } from './plan.js';

type Rendering = Pick<Plan, 'ruleSet' | 'budgets'>;

/** Takes the witness's steps on the unreduced spec. It is an internal error if they do not show the property. */
export function traceOf(property: Property, witness: Witness, { ruleSet, budgets }: Rendering): Trace {
  const { start, actions } = witness;
  const { setup, cluster, transitions: prefix } = begin(start, ruleSet.rules);
  const transitions = [takeInOrder(cluster, actions, setup), takeAll(cluster, actions, setup)]
    .map((taken) => taken && [...prefix, ...taken])
    .find((run) => run && witnessedBy(property, run[run.length - 1], setup));
  if (!transitions) throw new Error(`the steps found for ${property.name} do not show it`);
  const { name, kind, claim } = property;
  return recordTrace(
    { property: name, kind, claim, searchFrom: prefix.length },
    { start, ruleSet, budgets, transitions },
  );
}

export function calmRunOf(
  { start, actions, stopped = [] }: Witness,
  { rules }: RuleSet,
): { before: Transition[]; calm: CalmRun } {
  const { setup, cluster, transitions: prefix } = begin(start, rules);
  const taken = takeAll(
    cluster,
    [...actions, ...stopped.map((server): Action => ({ action: 'crash', server }))],
    setup,
  );
  if (!taken) throw new Error('the steps found for a failure to recover are not possible');
  return {
    before: [...prefix, ...taken],
    calm: settle(startOfCalm(taken.at(-1)?.after ?? cluster, setup), setup),
  };
}

export function recoveryTraceOf(
  witness: Witness,
  { ruleSet, budgets }: Rendering,
): { trace: Trace; calm: CalmRun } {
  const { start, stopped = [] } = witness;
  const { before, calm } = calmRunOf(witness, ruleSet);
  const heading = {
    property: RECOVERS.name,
    kind: RECOVERS.kind,
    claim: RECOVERS.claim,
    diagnosis: diagnose(calm),
    searchFrom: start.prefix.length,
    stopped: [...stopped],
    calmFrom: before.length,
    ...(calm.loop !== undefined && { loop: before.length + calm.loop }),
  };
  return {
    trace: recordTrace(heading, { start, ruleSet, budgets, transitions: [...before, ...calm.transitions] }),
    calm,
  };
}

/** Null if one of them is not possible. */
export function takeAll(from: Cluster, actions: readonly Action[], setup: Setup): Transition[] | null {
  const transitions: Transition[] = [];
  for (const action of actions) {
    const transition = perform(transitions.at(-1)?.after ?? from, action, setup);
    if (!transition) return null;
    transitions.push(transition);
  }
  return transitions;
}

/** The same steps on links that keep their order and lose nothing: what is ahead of a message comes first. */
export function takeInOrder(from: Cluster, actions: readonly Action[], setup: Setup): Transition[] | null {
  const transitions: Transition[] = [];
  for (const action of actions) {
    const { inFlight } = transitions.at(-1)?.after ?? from;
    const wanted = action.message && { to: action.server, message: action.message };
    const link = wanted ? inFlight.filter((envelope) => sameLink(envelope, wanted)) : [];
    const ahead = wanted ? link.findIndex((envelope) => sameEnvelope(envelope, wanted)) : 0;
    const earlier = link.slice(0, ahead).map(({ message }) => ({ ...action, message }));
    const taken = ahead >= 0 && takeAll(transitions.at(-1)?.after ?? from, [...earlier, action], setup);
    if (!taken) return null;
    transitions.push(...taken);
  }
  return transitions;
}
