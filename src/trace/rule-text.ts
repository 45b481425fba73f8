// What a rule that two sides define differently is for, and what each side does there.
import { javaMethodOf, purposeOf } from '../../spec/releases/java-methods.js';
import { differencesOf } from '../../spec/releases/releases.js';
import { buildRuleSet, RULE_NAMES } from '../../spec/releases/rule-set.js';
import { RELEASES } from '../../spec/releases/versions.js';
import type { RunConfig } from './trace-schema.js';

// A stored diff may name a rule or a release that this version does not know.
const known = (name: string) => RULE_NAMES.find((rule) => rule === name);

export function purposeText(name: string): string | undefined {
  const rule = known(name);
  return rule && purposeOf(rule);
}

/** What one side's rule does, and the method that holds it in that side's release. */
export function ruleOnSide(
  name: string,
  { rules, release = rules, changedRules }: RunConfig,
): { does: string; method?: string } {
  const rule = known(name);
  const own = changedRules?.includes(name) ? `its own, in place of that of ${release}` : undefined;
  if (!rule || !RELEASES.includes(release)) return { does: own ?? `as in ${release}` };
  const old = differencesOf(release).find((layer) =>
    buildRuleSet(release, release, [layer]).changed.has(rule),
  );
  return { does: own ?? old?.says ?? "today's rule", method: javaMethodOf(rule, release) ?? undefined };
}
