import {
  buildRuleSet,
  type Layer,
  RULE_NAMES,
  type RuleName,
  type RuleSet,
} from '../../../spec/releases/rule-set.js';

interface Override {
  readonly name: string;
  readonly layer: Layer;
  readonly rule: unknown;
}

/** The rules that the two sides do not take from the same layers. Code is never compared. */
export function changedRules(left: RuleSet, right: RuleSet): RuleName[] {
  const sides = [left, right].map(overridesOf);
  return RULE_NAMES.filter((rule) => {
    const [ours, theirs] = sides.map((overrides) => overrides.filter(({ name }) => name === rule));
    return (
      ours.length !== theirs.length ||
      ours.some((own, at) => own.layer !== theirs[at].layer && own.rule !== theirs[at].rule)
    );
  }).sort();
}

/** A layer shows what it overrides only while a rule set is built from it. */
function overridesOf({ name, release, layers }: RuleSet): Override[] {
  const found: Override[] = [];
  const noting = (layer: Layer): Layer => ({
    overrides(base, rules) {
      const own = layer.overrides(base, rules);
      for (const [name, rule] of Object.entries(own))
        if (rule !== base[name as RuleName]) found.push({ name, layer, rule });
      return own;
    },
  });
  buildRuleSet(name, release, layers.map(noting));
  return found;
}
