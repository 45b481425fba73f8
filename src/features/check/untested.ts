// What a user has asked about, by a budget or a changed rule, and a search has not put to the test.
import { CONNECTION_RULE_NAMES } from '../../../spec/connections/rules.js';
import { handshakeRules } from '../../../spec/handshake/rules.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { depthNeededBy, needsOf } from '../../ensemble/job/rule-needs.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { isRulesFile } from '../../text/is-rules-file.js';

export function untestedNotes(plan: Plan, findings: Findings): string[] {
  const own = isRulesFile(plan.ruleSet.name) ? [...plan.ruleSet.opaque] : [];
  return [
    ...own
      .filter((rule) => isNeverCalled(rule, plan))
      .map(
        (rule) =>
          `The changed rule ${rule} is never called within these bounds: it needs ${needsOf(rule, plan)}.`,
      ),
    ...(lacksFailover(plan, findings)
      ? ['No leader comes after the one that commits a write, so a lost write cannot show: try --crashes 1.']
      : []),
    ...(plan.first.conditions.change && plan.budgets.writes === 0
      ? ['No client wrote during the search, and a change can be safe for that reason alone: try --writes 1.']
      : []),
  ];
}

/** Only where the bounds alone make it certain. A scenario's steps may have called any rule. */
function isNeverCalled(rule: RuleName, { first, budgets, job }: Plan): boolean {
  const { until, network, change } = first.conditions;
  if (depthNeededBy(rule, until)) return true;
  if (job.from) return false;
  if (rule === 'wipedDisk') return budgets.wipes === 0;
  if (rule === 'adoptsConfig') return !change;
  if (rule === 'commitQuorum') return budgets.writes === 0 && !change;
  if (CONNECTION_RULE_NAMES.includes(rule)) return network !== 'tcp';
  return until === 'elected' && rule in handshakeRules() && rule !== 'boot' && job.leaderLost === undefined;
}

function lacksFailover({ budgets, job, first }: Plan, { branches }: Findings): boolean {
  const { crashes, giveUps, wipes } = budgets;
  const mayElectAgain =
    crashes + giveUps + wipes > 0 ||
    job.from !== undefined ||
    first.conditions.change !== undefined ||
    branches.has('rolled-over');
  return branches.has('committed') && !mayElectAgain;
}
