import { BRANCHES, type Branch } from '../../../spec/cluster/branches.js';
import type { Until } from '../../../spec/cluster/setup.js';
import { CONNECTION_RULE_NAMES } from '../../../spec/connections/rules.js';
import { handshakeRules } from '../../../spec/handshake/rules.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { REPLICATION_RULE_NAMES } from '../../../spec/replication/rules.js';
import type { Plan } from './plan.js';

/** A branch that calls the rule, for the rules that a plain election and handshake do not call. */
const CALLED_IN: Partial<Record<RuleName, Branch>> = {
  proposalInHigherRound: 'higher-round-adopt',
  clearsTallyInHigherRound: 'higher-round-adopt',
  replyToNonVoter: 'reply-to-non-voter',
  resendsOnTimeout: 'timeout',
  consultsOracle: 'decide-oracle',
  countsInBroadcast: 'committed',
  commitQuorum: 'committed',
};

/** The sync has one set of rules at each of its two depths. */
const OF_THE_COARSE_SYNC: readonly RuleName[] = [
  'keepsDatabase',
  'syncModes',
  'syncPlan',
  'appliesDiffWhenLogged',
];

/** The depth that a rule of the sync needs, if it is another than this one. */
export function depthNeededBy(rule: RuleName, until: Until): Until | undefined {
  if (until === 'replicated') return OF_THE_COARSE_SYNC.includes(rule) ? 'established' : undefined;
  return (REPLICATION_RULE_NAMES as readonly RuleName[]).includes(rule) ? 'replicated' : undefined;
}

/** What a search needs, that this one lacks, in order to call a rule. */
export function needsOf(rule: RuleName, { first, budgets, quorumIsUp }: Plan): string {
  if (rule === 'wipedDisk') return '--wipes 1';
  if (rule === 'adoptsConfig') return '--next-servers or --next-config';
  if (CONNECTION_RULE_NAMES.includes(rule))
    return rule === 'callsBackWildcard' ? '--network tcp --wildcard-addresses' : '--network tcp';
  const { until, network } = first.conditions;
  const depth = depthNeededBy(rule, until);
  if (depth) return `--until ${depth}`;
  if (rule === 'shutdownSteps' && budgets.giveUps === 0) return '--give-ups 1';
  const branch = CALLED_IN[rule];
  const lacksHandshake = until === 'elected' && rule in handshakeRules();
  const isGiven: Partial<Record<Branch, boolean>> = {
    'higher-round-adopt': budgets.giveUps > 0,
    timeout: network === 'any',
    committed: budgets.writes > 0,
  };
  const needs = [
    lacksHandshake && '--until established',
    branch && !isGiven[branch] && BRANCHES[branch].needs,
  ].filter(Boolean);
  if (needs.length > 0) return needs.join(' ');
  if (!quorumIsUp) return 'a quorum that is up: fewer servers in --down';
  if (first.disks.length < 3) return '--servers 3';
  return budgets.giveUps === 0 ? '--give-ups 1' : 'a rule or a step that calls it: try more faults';
}
