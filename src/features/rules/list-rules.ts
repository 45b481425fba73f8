import { javaMethodOf, purposeOf } from '../../../spec/releases/java-methods.js';
import { differencesOf, type Family, familyOf, releasesLike } from '../../../spec/releases/releases.js';
import {
  buildRuleSet,
  type Layer,
  RULE_NAMES,
  type RuleName,
  TODAY,
} from '../../../spec/releases/rule-set.js';
import { describeReleases } from '../../../spec/releases/versions.js';
import { columns } from '../../text/columns.js';
import { printable } from '../../text/printable.js';
import { loadRules } from './load-rules.js';

export interface RulesListing {
  readonly format: 'flecheck-rules';
  readonly version: 1;
  readonly name: string;
  /** The release that it is, or is built on. The next three fields are that release's. */
  readonly release: string;
  readonly ruleSet: Family;
  readonly sameRules: readonly string[];
  /** From today's rules. */
  readonly differences: readonly {
    readonly says: string;
    readonly rules: readonly RuleName[];
    readonly endedBy: number | null;
  }[];
  readonly rules: readonly {
    readonly name: RuleName;
    readonly java: string | null;
    readonly decides: string;
    /** By the rules file or the bug. */
    readonly overridden: boolean;
  }[];
  readonly properties: readonly { readonly name: string; readonly kind: string; readonly claim: string }[];
}

/** What a name for `--rules` stands for. */
export async function listRules(name: string): Promise<RulesListing> {
  const { ruleSet, properties } = await loadRules(name, 'rules');
  const { release } = ruleSet;
  const changedBy = (layers: readonly Layer[]): RuleName[] => [
    ...buildRuleSet(name, release, layers).changed,
  ];
  const differences = differencesOf(release);
  const overridden = changedBy(ruleSet.layers.slice(differences.length));
  return {
    format: 'flecheck-rules',
    version: 1,
    name: ruleSet.name,
    release,
    ruleSet: familyOf(release),
    sameRules: releasesLike(release),
    differences: differences.map((one) => ({
      says: one.says,
      rules: changedBy([one]),
      endedBy: one.endedBy,
    })),
    rules: RULE_NAMES.map((rule) => ({
      name: rule,
      java: javaMethodOf(rule, release),
      decides: purposeOf(rule),
      overridden: overridden.includes(rule),
    })),
    properties: properties.map(({ name, kind, claim }) => ({ name, kind, claim })),
  };
}

export function rulesText(listing: RulesListing): string {
  const { name, release, differences, properties } = listing;
  const old = differences.flatMap(({ rules }) => rules);
  const rows = listing.rules.map((rule) => [
    `${rule.overridden ? '+' : old.includes(rule.name) ? '*' : ' '} ${rule.name}`,
    rule.java ?? '-',
    rule.decides,
  ]);
  const lines = [
    ...(name === release ? [] : [`${name} is built on ${release}, and overrides the rules marked +.`]),
    `${release} has rule set ${listing.ruleSet}. Releases with exactly its rules: ${describeReleases(listing.sameRules)}.`,
    ...section(
      `It differs from ${TODAY.name} in the rules marked *:`,
      differences.map(({ says, rules, endedBy }) => {
        const until = endedBy === null ? '' : `, until ZOOKEEPER-${endedBy}`;
        return `${says}${until} (${rules.join(', ')})`;
      }),
    ),
    '',
    ...columns([['  rule', `Java method in ${release}`, 'decides'], ...rows]),
    ...section(
      'Added properties:',
      properties.map((property) => `${property.name} (${property.kind}): ${property.claim}`),
    ),
  ];
  return lines.map(printable).join('\n');
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', heading, ...lines.map((line) => `  ${line}`)];
}
