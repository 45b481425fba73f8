import type { Action } from '../../../spec/cluster/action.js';
import { soleRuleSet } from '../../../spec/releases/mix.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { randomRuns } from '../../ensemble/schedule/random-runs.js';
import { isNeverCalled, MOST_RUNS } from '../check/untested.js';
import { crossChecked } from './disputes.js';
import { type Divergence, divergenceAfter, divergenceOn, type Pair } from './divergence.js';
import type { SharedLimits } from './shared-limits.js';

/** So many are taken even if the first has called every changed rule. */
const LEAST_RUNS = 24;

/** What real runs show. Unlike a search, they call a rule only as a server could. */
export interface Sample {
  readonly divergence: Divergence | null;
  readonly reached: ReadonlySet<RuleName>;
  /** The rules to which the sides gave two answers, whether or not a step showed it. */
  readonly disputed: ReadonlySet<RuleName>;
}

/** Takes random runs on both sides. `isAllThereIs` takes the most, for bounds that no search will follow up. */
export async function sampleRuns(
  plans: Pair<Plan>,
  changed: readonly RuleName[],
  limits: SharedLimits,
  isAllThereIs: boolean,
): Promise<Sample> {
  const [reached, disputed] = [new Set<RuleName>(), new Set<RuleName>()];
  if (changed.length === 0) return { divergence: null, reached, disputed };
  const ruleSets: Pair<RuleSet> = [soleRuleSet(plans[0].ruleSet), soleRuleSet(plans[1].ruleSet)];
  const heard = crossChecked(ruleSets, changed, (rule, agrees) => {
    reached.add(rule);
    if (!agrees) disputed.add(rule);
  });
  const callable = changed.filter((rule) => !isNeverCalled(rule, plans[0]));
  let runs = 0;
  for (const { start, actions } of randomRuns(plans[0], ruleSets[0], MOST_RUNS)) {
    const divergence = divergenceOn(start, actions, heard);
    if (divergence) return { divergence: shortened(divergence, ruleSets), reached, disputed };
    const hasEnough = !isAllThereIs && ++runs >= LEAST_RUNS && callable.every((rule) => reached.has(rule));
    if (hasEnough || !(await limits.mayGoOn())) break;
  }
  return { divergence: null, reached, disputed };
}

/** Drops each step that the difference does not need. */
function shortened(found: Divergence, ruleSets: Pair<RuleSet>): Divergence {
  const { start } = found;
  const stepsOf = ({ shared, action }: Divergence): Action[] =>
    [...shared.map((transition) => transition.action), action].slice(start.prefix.length);
  let actions = stepsOf(found);
  for (let before = Number.POSITIVE_INFINITY; actions.length < before; ) {
    before = actions.length;
    for (let at = actions.length - 2; at >= 0; at = Math.min(at - 1, actions.length - 2)) {
      const shorter = divergenceOn(start, actions.toSpliced(at, 1), ruleSets);
      if (shorter) actions = stepsOf(shorter);
    }
  }
  return divergenceAfter(start, actions, ruleSets);
}
