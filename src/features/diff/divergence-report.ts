import { sameEnvelope } from '../../../spec/cluster/cluster.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Diff } from '../../documents/diff-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { recordTrace } from '../../ensemble/traces/record.js';
import { listOf } from '../../text/wording.js';
import { type Divergence, decisiveRules, type Pair } from './divergence.js';
import { stepDifferences } from './step-differences.js';

/** `bounds` is absent for a run that may pass the budgets. */
export function reportDivergence(
  divergence: Divergence,
  ruleSets: Pair<RuleSet>,
  changed: readonly RuleName[],
  bounds?: Pick<Plan, 'budgets' | 'connectionFaults'>,
): Pick<Diff, 'trace' | 'rightTrace' | 'decisiveRules' | 'differences'> {
  const { start, shared, ends } = divergence;
  const [left, right] = ends;
  const { budgets, connectionFaults } = bounds ?? {};
  const decisive = decisiveRules(divergence, ruleSets, changed);
  const differences = left && right ? stepDifferences(left.step, right.step) : [];
  const [trace, rightTrace] = ruleSets.map((ruleSet, side) => {
    const end = ends[side];
    const transitions = end ? [...shared, end] : shared;
    const diagnosis = `${ruleSets[1 - side].name} acts differently ${end ? 'here' : 'after this'}, because of ${listOf(decisive)}.`;
    const searchFrom = Math.min(start.prefix.length, transitions.length);
    return recordTrace(
      { property: null, diagnosis, searchFrom },
      { start, ruleSet, budgets, connectionFaults, transitions },
    );
  });
  return { trace, rightTrace, decisiveRules: decisive, differences };
}

/** The step differs only in whether it sends again what the `any` network can repeat by itself. */
export function isHiddenByNetwork({ start, before, ends: [left, right] }: Divergence): boolean {
  if (start.conditions.network !== 'any' || !left || !right) return false;
  const [ours, theirs] = [left, right].map(({ after }) => after.everSent.slice(before.everSent.length));
  return (
    sameValue(left.after.servers, right.after.servers) &&
    ours.length === theirs.length &&
    ours.every((envelope, at) => sameEnvelope(envelope, theirs[at]))
  );
}
