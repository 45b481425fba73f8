// Which rules a jar is compared with, and which of those rules its election class implements.
import { BRANCHES, type Branch } from '../../../spec/cluster/branches.js';
import { type ElectionRules, electionRules } from '../../../spec/election/rules.js';
import { anyCandidate, votesWithNoData } from '../../../spec/releases/old-election.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';
import { UNKNOWN_RELEASE } from '../rules/built-in.js';

/** `keepsDatabase` is implemented outside the election class, which is only told the resulting zxid. */
export const RULES_OF_THE_CLASS: readonly RuleName[] = [
  ...(Object.keys(electionRules({} as ElectionRules)) as RuleName[]).filter(
    (rule) => rule !== 'keepsDatabase',
  ),
  'updateElectionVote',
];

/** A snapshot of a release that is known is held to that release. Of any other, nothing is guessed. */
export function rulesOfJar(jar: string, version: string): RuleSet {
  const ruleSet = releaseRuleSet(version.replace(/-SNAPSHOT$/, ''));
  if (ruleSet) return ruleSet;
  throw new InputError(`${jar}: its version ${version} ${UNKNOWN_RELEASE}; name the rules with --rules`);
}

/** The election's branches, less those that the release has no code for. */
export function branchesIn({ rules, changed }: RuleSet): Branch[] {
  const lacking: Partial<Record<Branch, boolean>> = {
    'decide-at-once': !changed.has('decidesAtOnce'),
    'decide-oracle': !rules.consultsOracle(),
    'invalid-candidate': rules.acceptsNotification === anyCandidate.acceptsNotification,
    'no-data': rules.acceptsLookingVote === votesWithNoData.acceptsLookingVote,
  };
  return (Object.keys(BRANCHES) as Branch[]).filter(
    (branch) => BRANCHES[branch].part === 'election' && !lacking[branch],
  );
}
