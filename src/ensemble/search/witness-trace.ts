import { restartsOf } from '../../../spec/calm/restarts.js';
import { type CalmRun, settle, startOfCalm } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import {
  type Cluster,
  perform,
  sameEnvelope,
  sameLink,
  type Transition,
} from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { RECOVERS, REFUSES_TO_BOOT } from '../../../spec/properties/handshake.js';
import { type Property, witnessedBy } from '../../../spec/properties/property.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import type { Envelope } from '../../../spec/server/vote.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Plan } from '../job/plan.js';
import { diagnose, refusalOf } from '../traces/diagnosis.js';
import { recordTrace } from '../traces/record.js';
import type { Witness } from './findings.js';

type Rendering = Pick<Plan, 'ruleSet' | 'budgets' | 'connectionFaults'>;

/** The witness's steps on the unreduced spec, on ordered links if it can. Null if they do not show it. */
export function stepsOf(
  property: Property,
  { start, actions }: Witness,
  { rules }: RuleSet,
): Transition[] | null {
  const { setup, cluster, transitions: prefix } = begin(start, rules);
  const shows = (run: readonly Transition[]): boolean =>
    run.length > 0 && witnessedBy(property, run[run.length - 1], setup);
  const inOrder = setup.network === 'tcp' ? null : takeInOrder(cluster, actions, setup);
  // What is delivered early may begin a wait, which then has to end.
  const end = inOrder?.at(-1)?.after ?? cluster;
  const waiting = end.servers.filter(({ ballots }) => ballots.wait === 'finalizing');
  const decisions =
    takeAll(
      end,
      waiting.map(({ view }) => ({ action: 'finalize', server: view.id })),
      setup,
    ) ?? [];
  for (let count = 0; inOrder && count <= decisions.length; count++) {
    const run = [...prefix, ...inOrder, ...decisions.slice(0, count)];
    if (shows(run)) return run;
  }
  const asFound = takeAll(cluster, actions, setup);
  return asFound && shows([...prefix, ...asFound]) ? [...prefix, ...asFound] : null;
}

export function traceOf(property: Property, witness: Witness, rendering: Rendering): Trace {
  const { ruleSet, budgets, connectionFaults } = rendering;
  const { start } = witness;
  const transitions = stepsOf(property, witness, ruleSet);
  if (!transitions) throw new Error(`the steps found for ${property.name} do not show it`);
  const { name, kind, claim } = property;
  const { view } = transitions[transitions.length - 1].step.server;
  const why = property === REFUSES_TO_BOOT && { diagnosis: `${refusalOf(view)}.` };
  return recordTrace(
    { property: name, kind, claim, ...why, searchFrom: start.prefix.length },
    { start, ruleSet, budgets, connectionFaults, transitions },
  );
}

export function calmRunOf(
  { start, actions, stopped = [], calmOrder }: Witness,
  { rules }: RuleSet,
): { before: Transition[]; calm: CalmRun; setup: Setup } {
  const { setup, cluster, transitions: prefix } = begin(start, rules);
  const taken = takeAll(
    cluster,
    [...actions, ...stopped.map((server): Action => ({ action: 'crash', server }))],
    setup,
  );
  const end = taken?.at(-1)?.after ?? cluster;
  const restarts = taken && takeAll(end, restartsOf(end, setup), setup);
  if (!restarts) throw new Error('the steps found for a failure to recover are not possible');
  return {
    before: [...prefix, ...taken, ...restarts],
    calm: settle(startOfCalm(restarts.at(-1)?.after ?? end, setup), {
      ...setup,
      calmOrder: calmOrder ?? setup.ids,
    }),
    setup,
  };
}

export function recoveryTraceOf(
  witness: Witness,
  { ruleSet, budgets, connectionFaults }: Rendering,
): { trace: Trace; calm: CalmRun } {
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
    ...(calm.loop !== undefined && { loop: before.length + calm.loop }),
  };
  return {
    trace: recordTrace(heading, {
      start,
      ruleSet,
      budgets,
      connectionFaults,
      transitions: [...before, ...calm.transitions],
    }),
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

/** Much the same steps, on links that keep their order and neither lose nor repeat. Null if that fails. */
export function takeInOrder(from: Cluster, actions: readonly Action[], setup: Setup): Transition[] | null {
  const transitions: Transition[] = [];
  const now = (): Cluster => transitions.at(-1)?.after ?? from;
  const take = (action: Action): boolean => {
    const transition = perform(now(), action, setup);
    if (transition) transitions.push(transition);
    return transition !== null;
  };
  const deliver = (wanted: Envelope): boolean => {
    const link = (): Envelope[] => now().inFlight.filter((envelope) => sameLink(envelope, wanted));
    // A repeat mostly serves to draw a reply, and the sender's next message or its resend does that too.
    if (link().length === 0 && !take({ action: 'timeout', server: wanted.message.from })) return false;
    const queue = link();
    const place = Math.max(
      0,
      queue.findIndex((envelope) => sameEnvelope(envelope, wanted)),
    );
    return queue
      .slice(0, place + 1)
      .every(({ to, message }) => take({ action: 'deliver', server: to, message }));
  };
  const isTaken = (action: Action): boolean =>
    action.message ? deliver({ to: action.server, message: action.message }) : take(action);
  return actions.every(isTaken) ? transitions : null;
}
