import { DIFFERENCES, type Difference } from './history.js';
import { buildRuleSet, type RuleSet, TODAY } from './rule-set.js';
import { isWithin, RELEASES, resolveRelease, type Span } from './versions.js';

const RULE_SETS: readonly RuleSet[] = RELEASES.map((release) =>
  release === TODAY.name ? TODAY : buildRuleSet(release, release, differencesOf(release)),
);

/** Undefined for a name that is no release. The same release always gives the same object. */
export function releaseRuleSet(name: string): RuleSet | undefined {
  const release = resolveRelease(name);
  return RULE_SETS.find((ruleSet) => ruleSet.name === release);
}

export function differencesOf(release: string): Difference[] {
  return DIFFERENCES.filter(({ spans }) => isWithin(release, spans));
}

/** The releases whose rules are exactly this one's, itself included. */
export function releasesLike(release: string): string[] {
  return RELEASES.filter((other) =>
    DIFFERENCES.every(({ spans }) => isWithin(other, spans) === isWithin(release, spans)),
  );
}

/** The five generations of the election. Within one, releases differ by single fixes and in the handshake. */
// biome-ignore format: a table
const FAMILIES = {
  A: [['3.3.6', '3.3.6']],
  B: [['3.4.0', '3.4.5']],
  C: [['3.4.6', '3.4.14'], ['3.5.5', '3.5.10']],
  D: [['3.5.0', '3.5.4']],
  E: [['3.6.0', 'master']],
} as const satisfies Record<string, readonly Span[]>;
export type Family = keyof typeof FAMILIES;

export function familyOf(release: string): Family {
  return (Object.keys(FAMILIES) as Family[]).find((family) => isWithin(release, FAMILIES[family])) ?? 'E';
}
