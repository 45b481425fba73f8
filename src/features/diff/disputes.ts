import { type AnyRule, withCallListener } from '../../../spec/releases/call-listener.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { expectedAnswerOf } from '../rules/answers.js';
import type { Pair } from './divergence.js';

/** The same rules, but each call of a changed one is put to the other side too, and `onCall` hears whether it agrees. */
export function crossChecked(
  ruleSets: Pair<RuleSet>,
  changed: readonly RuleName[],
  onCall: (rule: RuleName, agrees: boolean) => void,
): Pair<RuleSet> {
  const listening = (side: number): RuleSet =>
    withCallListener(ruleSets[side], changed, (rule, args, ours) => {
      const theirs = (ruleSets[1 - side].rules[rule] as AnyRule)(...args);
      // A release may hand back more than the spec reads, such as the sender of a vote.
      const asRead = (answer: unknown): unknown => expectedAnswerOf(rule).schema.safeParse(answer).data;
      onCall(rule, sameValue(ours, theirs) || sameValue(asRead(ours), asRead(theirs)));
    });
  return [listening(0), listening(1)];
}
