// The `pooled-mail` reduction. docs/internals/reductions.md has the argument.
import type { Start } from '../../../spec/cluster/start.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { Pacer } from '../../engine/pacer.js';
import type { Plan } from '../job/plan.js';
import { EnsembleSearch } from '../reductions/ensemble-search.js';
import { validReductions } from '../reductions/valid-reductions.js';
import { calmChange } from './calm-change.js';
import { addAll, type Counts, countsOf, type Findings, noFindings } from './findings.js';
import { leadersIn } from './outcomes.js';
import { Sightings } from './sightings.js';
import type { Control } from './start-search.js';

/** Neither a trusted vote order nor the list of outcomes can be confirmed from pooled states. */
export function canPool(plan: Plan): boolean {
  return plan.reductions.has('pooled-mail') && !plan.job.outcomes && plan.ruleSet.opaque.size === 0;
}

/** Finishes only if no property is violated. It stops for `violation`, with no witness, if one may be. */
export async function searchPooled(plan: Plan, start: Start, control: Control): Promise<Findings> {
  const findings = noFindings();
  const counts = (): Counts => ({ ...countsOf(ensemble.search), startStates: 1, searches: 1 });
  const pacer = new Pacer(() => {
    findings.stoppedBy ??= control.stopReason(counts());
    return findings.stoppedBy !== null;
  });
  const reductions = validReductions(plan).add('pooled-mail');
  const ensemble = new EnsembleSearch(start, plan.ruleSet, plan.budgets, reductions, pacer.poll);
  const sought = plan.properties.filter((property) => property !== CHANGE_COMPLETES);
  const sightings = new Sightings(ensemble, sought);
  const isDone = (): boolean => {
    if (sightings.ofProperties.size > 0) findings.stoppedBy ??= 'violation';
    if (ensemble.search.visited.size > control.maxStates) findings.stoppedBy ??= 'max-states';
    return findings.stoppedBy !== null;
  };
  await ensemble.search.run(
    {
      onState: (state, id) => sightings.onState(state, id),
      onEdge: (edge, actor, from, next) => sightings.onEdge(edge, actor, from, next),
      ignoresOrder: () => reductions.has('handshake-order'),
      isDone,
    },
    pacer,
  );
  if (isDone()) return { ...findings, ...counts() };

  const actions = calmChange(plan, start);
  if (actions) findings.witnesses.set(CHANGE_COMPLETES.name, { start, actions });
  addAll(findings.branches, sightings.branches());
  addAll(findings.concerned, sightings.concerned());
  addAll(findings.used, reductions);
  const leaders = new Set([...sightings.eachOutcome()].flatMap(([outcome]) => leadersIn(outcome)));
  return {
    ...findings,
    ...counts(),
    pooled: { leaders, established: new Set(sightings.ofEstablished.keys()) },
  };
}
