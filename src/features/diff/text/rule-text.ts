// What a rule that two sides define differently is for, and what each side does there.
import { entryOfRules, nameOf } from '../../../../spec/bugs/bugs.js';
import { javaMethodOf, purposeOf } from '../../../../spec/releases/java-methods.js';
import { differencesOf } from '../../../../spec/releases/releases.js';
import { buildRuleSet, type Layer, RULE_NAMES } from '../../../../spec/releases/rule-set.js';
import { RELEASES } from '../../../../spec/releases/versions.js';
import type { RunConfig } from '../../../documents/trace-schema.js';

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
  if (!rule || !RELEASES.includes(release)) return { does: `as in ${rules}` };
  const method = javaMethodOf(rule, release) ?? undefined;
  const changesIt = (layer: Layer): boolean => buildRuleSet(release, release, [layer]).changed.has(rule);
  const { entry: bug, stage } = entryOfRules(rules) ?? {};
  const part = stage === 'after' ? 'fix' : 'fault';
  if (bug?.[part]?.some(changesIt)) return { does: `the ${part} of ${nameOf(bug)}: ${bug.title}`, method };
  if (changedRules?.includes(rule)) return { does: `its own, in place of that of ${release}`, method };
  const does = differencesOf(release).find(changesIt)?.says ?? "today's rule";
  // A rules file may be built on a bug, which a diff does not record.
  return {
    does: rules === release || bug ? does : `not overridden by the file; in ${release}, ${does}`,
    method,
  };
}
