import type { Budgets } from '../../../spec/cluster/setup.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';

/**
 * Two rule sets to compare. Until their first difference they reach the same states, so only `guide` is
 * searched, and `other` is asked about each of its steps.
 */
export interface Sides {
  readonly guide: RuleSet;
  readonly other: RuleSet;
  readonly changed: readonly RuleName[];
  readonly budgets: Budgets;
}
