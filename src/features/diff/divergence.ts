import type { Action } from '../../../spec/cluster/action.js';
import { type Cluster, coldCluster, perform, type Transition } from '../../../spec/cluster/cluster.js';
import { makeSetup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { type AnyRule, withCallListener } from '../../../spec/releases/call-listener.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { takeInOrder } from '../../ensemble/traces/take-in-order.js';
import { sameStep } from './same-step.js';

export type Pair<T> = readonly [left: T, right: T];

/** A run of the unreduced spec on which two rule sets agree, and the next step, on which they do not. */
export interface Divergence {
  readonly start: Start;
  readonly shared: readonly Transition[];
  readonly before: Cluster;
  readonly action: Action;
  /** Null for a side that does not allow the step. */
  readonly ends: Pair<Transition | null>;
}

/** Takes the start's prefix and then the actions on both sides. Null if the two never differ on them. */
export function divergenceOn(
  start: Start,
  actions: readonly Action[],
  ruleSets: Pair<RuleSet>,
): Divergence | null {
  const setups = ruleSets.map((ruleSet) => makeSetup(start.conditions, ruleSet));
  const walk = new Walk(coldCluster(setups[0], start.disks), setups[0]);
  for (const action of [...start.prefix, ...actions]) {
    const [left, right] = setups.map((setup) => perform(walk.cluster, action, setup));
    if (!left && !right) return null;
    if (!left || !right || !sameStep(left.step, right.step))
      return { start, shared: walk.transitions, before: walk.cluster, action, ends: [left, right] };
    walk.record(left);
  }
  return null;
}

/** The divergence in the steps that a search found, rewritten if possible for ordered links that lose nothing. */
export function divergenceAfter(
  start: Start,
  actions: readonly Action[],
  ruleSets: Pair<RuleSet>,
): Divergence {
  const walk = begin(start, ruleSets[0]);
  const inOrder =
    walk.setup.network !== 'tcp' && takeInOrder(walk, actions)
      ? walk.actions.slice(start.prefix.length)
      : null;
  const divergence =
    (inOrder && divergenceOn(start, inOrder, ruleSets)) ?? divergenceOn(start, actions, ruleSets);
  if (!divergence) throw new Error('the steps found for a difference do not show it');
  return divergence;
}

/** The changed rules that either side calls in the last step, and that the other side answers differently. */
export function decisiveRules(
  { start, before, action }: Divergence,
  ruleSets: Pair<RuleSet>,
  changed: readonly RuleName[],
): RuleName[] {
  const decisive = new Set<RuleName>();
  for (const [side, ruleSet] of ruleSets.entries()) {
    const tapped = withCallListener(ruleSet, changed, (rule, args, answer) => {
      if (!sameValue(answer, (ruleSets[1 - side].rules[rule] as AnyRule)(...args))) decisive.add(rule);
    });
    perform(before, action, makeSetup(start.conditions, tapped));
  }
  return [...decisive].sort();
}
