import type { RuleName, RuleSet } from './rule-set.js';

/** Servers that do not all run the same rules, or not all the time. */
export interface Mix {
  readonly name: string;
  /** What each server runs at first, in id order. */
  readonly servers: readonly RuleSet[];
  /** In an upgrade, what a server runs once it has been restarted. */
  readonly next?: RuleSet;
  /** These two are the unions of its rule sets', so what a fast path assumes of a mix is true of each server. */
  readonly changed: ReadonlySet<RuleName>;
  readonly opaque: ReadonlySet<RuleName>;
}

/** The rules of a whole run. A mix has no `rules` or `release`, so code cannot take one server's for everyone's. */
export type RunRules = RuleSet | Mix;

/** Servers that all keep one rule set are no mix, and so keep every fast path. */
export function mixOf(servers: readonly RuleSet[], next?: RuleSet): RunRules {
  const isUniform = servers.every((ruleSet) => ruleSet === servers[0]);
  if (isUniform && !next) return servers[0];
  const all = next ? [...servers, next] : servers;
  const first = isUniform ? servers[0].name : servers.map(({ name }) => name).join();
  return {
    name: next ? `${first} to ${next.name}` : first,
    servers,
    ...(next && { next }),
    changed: new Set(all.flatMap(({ changed }) => [...changed])),
    opaque: new Set(all.flatMap(({ opaque }) => [...opaque])),
  };
}

export function isMix(rules: object): rules is Mix {
  return 'servers' in rules;
}

/** Each rule set that some server runs at some time, once. */
export function ruleSetsOf(rules: RunRules): RuleSet[] {
  return isMix(rules) ? [...new Set([...rules.servers, rules.next ?? rules.servers[0]])] : [rules];
}

export function releasesOf(rules: RunRules): string[] {
  return [...new Set(ruleSetsOf(rules).map(({ release }) => release))];
}

/** The same run, with each of its rule sets replaced. */
export function mapRuleSets(rules: RunRules, map: (ruleSet: RuleSet) => RuleSet): RunRules {
  if (!isMix(rules)) return map(rules);
  const mapped = new Map(ruleSetsOf(rules).map((ruleSet) => [ruleSet, map(ruleSet)]));
  const replaced = (ruleSet: RuleSet): RuleSet => mapped.get(ruleSet) ?? ruleSet;
  return mixOf(rules.servers.map(replaced), rules.next && replaced(rules.next));
}

/** For code that is switched off, or refused, for a mix. */
export function soleRuleSet(rules: RunRules): RuleSet {
  if (isMix(rules)) throw new Error(`one rule set was expected, and not ${rules.name}`);
  return rules;
}
