// The `pooled-mail` reduction. docs/internals/reductions.md has the argument.
import type { Start } from '../../../spec/cluster/start.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import type { Control } from '../../checker/limits/control.js';
import { countsOf } from '../../checker/limits/control.js';
import { PropertySearch } from '../../checker/property-search.js';
import type { Plan } from '../job/plan.js';
import { establishedBy, leadersIn } from '../model/outcomes.js';
import { EnsembleSearch, ensembleSystem } from '../reductions/ensemble-search.js';
import { validReductions } from '../reductions/valid-reductions.js';
import { calmChange } from './calm-change.js';
import { type ServerSearch, withCoverage } from './coverage.js';
import { type Findings, noFindings } from './findings.js';

/** Neither a trusted vote order nor the list of outcomes can be confirmed from pooled states. */
export function canPool(plan: Plan): boolean {
  return plan.reductions.has('pooled-mail') && !plan.job.outcomes && plan.ruleSet.opaque.size === 0;
}

/** Finishes only if no property is violated. It stops for `violation`, with no witness, if one may be. */
export async function searchPooled(plan: Plan, start: Start, control: Control): Promise<Findings> {
  const reductions = validReductions(plan).add('pooled-mail');
  const system = ensembleSystem(start, plan, reductions);
  const sought = plan.properties.filter((property) => property !== CHANGE_COMPLETES);
  const search: ServerSearch = new PropertySearch(
    (poll) => new EnsembleSearch(system, poll),
    sought,
    control,
  );
  const { monitor, exploration } = search;
  const isDone = (): boolean => monitor.ofProperties.size > 0;
  await search.run({ ignoresOrder: () => reductions.has('handshake-order'), isDone });
  const stoppedBy = isDone() ? 'violation' : search.stoppedBy;
  if (stoppedBy) return { ...noFindings(), ...countsOf(exploration.search), stoppedBy };

  const findings = withCoverage(noFindings(), search, []);
  const actions = calmChange(plan, start);
  if (actions) findings.witnesses.set(CHANGE_COMPLETES.name, { start, actions });
  const leaders = new Set([...monitor.eachOutcome()].flatMap(([outcome]) => leadersIn(outcome)));
  const established = new Set([...monitor.ofMilestones.keys()].flatMap((win) => establishedBy(win) ?? []));
  return { ...findings, pooled: { leaders, established } };
}
