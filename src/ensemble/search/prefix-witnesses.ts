// A search begins after its start's prefix: the first boots, or a scenario. Properties are shown that too.
import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Begun, Start } from '../../../spec/cluster/start.js';
import { changeIn, type Property, worldOf } from '../../../spec/properties/property.js';
import type { Plan } from '../job/plan.js';
import { witnessedBy } from '../model/witnessed-by.js';
import type { Findings, Witness } from './findings.js';
import { causeIn, keepViolation } from './violations.js';

/** A witness among these steps has them as its whole prefix, and no steps of a search. */
export function prefixFindings(
  start: Start,
  { setup, transitions }: Begun,
  { properties, ruleSet }: Pick<Plan, 'properties' | 'ruleSet'>,
): Pick<Findings, 'witnesses' | 'violations' | 'concerned'> {
  const witnesses = new Map<string, Witness>();
  const violations: Findings['violations'] = new Map();
  const concerned = new Set<string>();
  const opening = transitions.findIndex(({ action }) => !['start', 'resume'].includes(action.action));
  const firstState = (opening < 0 ? transitions.length : opening) - 1;
  for (const [at, transition] of transitions.entries()) {
    for (const property of properties) {
      if (witnesses.has(property.name) || !isShown(property, transition, at >= firstState)) continue;
      if (property.when) concerned.add(property.name);
      if (!witnessedBy(property, transition, setup)) continue;
      const witness = { start: { ...start, prefix: start.prefix.slice(0, at + 1) }, actions: [] };
      if (property.kind === 'sometimes') witnesses.set(property.name, witness);
      else {
        const cause = causeIn(property, worldOf(transition.after, setup), ruleSet);
        keepViolation({ witnesses, violations }, cause, witness);
      }
    }
  }
  return { witnesses, violations, concerned };
}

/**
 * A `resume` only describes the past, and no server takes it. The states between the opening's steps are a
 * start state that is half built. And an example of a state is wanted from the search, or else a scenario
 * whose servers once agreed would hide that they never can again.
 */
function isShown({ when, kind }: Property, transition: Transition, isPastOpening: boolean): boolean {
  if (!when) return kind === 'always' && isPastOpening;
  const change = transition.action.action === 'resume' ? undefined : changeIn(transition);
  return change !== undefined && when(change);
}
