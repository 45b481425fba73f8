// Which rules a jar is compared with, and which rules and branches its election class has.
import { BRANCHES, type Branch } from '../../../spec/cluster/branches.js';
import { type ElectionRules, electionRules } from '../../../spec/election/rules.js';
import { isGranted, needsOracle } from '../../../spec/oracle/verifier.js';
import { hasReconfig } from '../../../spec/releases/changes-of-members.js';
import {
  adoptsConfigWhenDecided,
  anyCandidate,
  votesWithNoData,
} from '../../../spec/releases/old-election.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { isDecided } from '../../../spec/server/server.js';
import { InputError } from '../../text/input-error.js';
import { UNKNOWN_RELEASE } from '../rules/built-in.js';
import type { SpecStep } from './script.js';

/** `keepsDatabase` is implemented outside the election class, which is only told the resulting zxid. */
export const RULES_OF_THE_CLASS: readonly RuleName[] = [
  ...(Object.keys(electionRules({} as ElectionRules)) as RuleName[]).filter(
    (rule) => rule !== 'keepsDatabase',
  ),
  'updateElectionVote',
  'reactToTimeout',
];

/** A snapshot of a release that is known is held to that release. Of any other, nothing is guessed. */
export function rulesOfJar(jar: string, version: string, flag = '--rules'): RuleSet {
  const ruleSet = releaseRuleSet(version.replace(/-SNAPSHOT$/, ''));
  if (ruleSet) return ruleSet;
  throw new InputError(`${jar}: its version ${version} ${UNKNOWN_RELEASE}; name the rules with ${flag}`);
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

/** Whether a step takes one of the branches that a reconfig, the `tcp` network and an oracle add to the election. */
type Test = (taken: SpecStep) => boolean;

const RECONFIG_CASES: Readonly<Record<string, Test>> = {
  'adopt-new-members': ({ step }) => step.event.kind === 'config-adopted',
  'adopt-new-version': ({ step }) => 'newVersion' in step.event,
  'keep-config-when-decided': ({ action: { message }, step: { server } }) =>
    isDecided(server.view) && (message?.config?.version ?? 0n) > (server.view.disk.config?.version ?? 0n),
  'count-with-pending': ({ step }) =>
    step.event.kind === 'counted' && step.server.view.disk.pending !== undefined,
  'decide-with-pending': ({ step }) =>
    step.event.kind === 'decided' && step.server.view.disk.pending !== undefined,
  'activate-and-stay': ({ step }) => step.event.kind === 'config-activated' && step.event.turnsTo === null,
  'activate-and-turn': ({ step }) => step.event.kind === 'config-activated' && step.event.turnsTo !== null,
  'hand-over': ({ step }) => step.event.kind === 'handed-over',
};

const TCP_CASES: Readonly<Record<string, Test>> = {
  'put-back': ({ step }) => step.event.kind === 'put-back',
  'connect-all': ({ step }) => step.event.kind === 'reconnecting',
};

const ORACLE_CASES: Readonly<Record<string, Test>> = {
  'decide-on-grant': ({ step: { event } }) => event.kind === 'decided' && event.granted === true,
  'late-grant': ({ action, step: { event } }) =>
    action.action === 'timeout' && event.kind === 'decided' && event.granted === true,
  'follow-lone-leader': ({ action, step: { event } }) =>
    action.message !== undefined && event.kind === 'decided' && event.how === 'oracle',
  'lone-leader-not-followed': ({ action, step: { event, server } }) =>
    action.message?.state === 'LEADING' && event.kind === 'noted' && !needsOracle(server.view),
  'grant-not-asked-for': ({ step: { event, server } }) =>
    event.kind === 'counted' && !event.quorum && isGranted(server.view) && !needsOracle(server.view),
};

/** The added branches, without those that the release has no code for. */
export function casesIn({ release, rules }: RuleSet): [name: string, test: Test][] {
  const alwaysAdopts = rules.adoptsConfig === adoptsConfigWhenDecided.adoptsConfig;
  const alwaysResends = [true, false].every((delivered) => rules.reactToTimeout(delivered) !== 'dial');
  return Object.entries({
    ...(hasReconfig(release) && RECONFIG_CASES),
    ...TCP_CASES,
    ...(rules.consultsOracle() && ORACLE_CASES),
  }).filter(
    ([name]) =>
      !(alwaysAdopts && name === 'keep-config-when-decided') && !(alwaysResends && name === 'connect-all'),
  );
}
