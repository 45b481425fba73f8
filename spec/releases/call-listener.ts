import { extendRuleSet, type RuleName, type RuleSet, type Rules } from './rule-set.js';

export type AnyRule = (...args: unknown[]) => unknown;
export type CallListener = (rule: RuleName, args: unknown[], answer: unknown) => void;

/** The same rules, but `listener` hears each call of those named, from the spec or from another rule. */
export function withCallListener(
  ruleSet: RuleSet,
  names: readonly RuleName[],
  listener: CallListener,
): RuleSet {
  const tapped = (base: Rules, name: RuleName): AnyRule => {
    const rule = base[name] as AnyRule;
    return (...args) => {
      const answer = rule(...args);
      listener(name, args, answer);
      return answer;
    };
  };
  const { rules } = extendRuleSet(ruleSet, ruleSet.name, (base) =>
    Object.fromEntries(names.map((name) => [name, tapped(base, name)])),
  );
  return { ...ruleSet, rules };
}
