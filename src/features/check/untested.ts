// What a user has asked about, by a budget or a changed rule, and a search has not put to the test.

import { entryOfRules } from '../../../spec/bugs/bugs.js';
import { CONNECTION_RULE_NAMES } from '../../../spec/connections/rules.js';
import { handshakeRules } from '../../../spec/handshake/rules.js';
import { withCallListener } from '../../../spec/releases/call-listener.js';
import { isMix, mapRuleSets, ruleSetsOf } from '../../../spec/releases/mix.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { wireOf } from '../../../spec/releases/wire-of.js';
import { isWireRule } from '../../../spec/wire/rules.js';
import type { UnreachedRule } from '../../documents/report-schema.js';
import { type Plan, watchedBy } from '../../ensemble/job/plan.js';
import { depthNeededBy, needsOf } from '../../ensemble/job/rule-needs.js';
import { randomRuns } from '../../ensemble/schedule/random-runs.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { listOf } from '../../text/wording.js';

/** A rule that the bounds let a run call is nearly always called in the first few. */
export const MOST_RUNS = 120;

/** The user's rules that no real run is seen to call. A search may ask a rule about more than can happen. */
export function unreachedRulesOf(plan: Plan): UnreachedRule[] {
  const unseen = new Set(ownRulesOf(plan));
  const callable = [...unseen].filter((rule) => !isNeverCalled(rule, plan));
  if (callable.length > 0) {
    // In a mix, only a call on a server that has the changed rule counts.
    const tapped = mapRuleSets(plan.ruleSet, (ruleSet) =>
      withCallListener(
        ruleSet,
        callable.filter((rule) => ruleSet.opaque.has(rule)),
        (rule) => unseen.delete(rule),
      ),
    );
    for (const _ of randomRuns(plan, tapped, MOST_RUNS))
      if (!callable.some((rule) => unseen.has(rule))) break;
  }
  return [...unseen].map((rule) => ({ rule, needs: needsOf(rule, plan) }));
}

/** The fault of a catalogued bug is no change of the user's. */
function ownRulesOf({ ruleSet }: Plan): RuleName[] {
  return [
    ...new Set(ruleSetsOf(ruleSet).flatMap(({ name, opaque }) => (entryOfRules(name) ? [] : [...opaque]))),
  ];
}

export function untestedNotes(plan: Plan, findings: Findings): string[] {
  return [
    ...ownRulesOf(plan)
      .filter((rule) => isNeverCalled(rule, plan))
      .map(
        (rule) =>
          `The changed rule ${rule} is never called within these bounds: it needs ${needsOf(rule, plan)}.`,
      ),
    ...wireNotes(plan),
    ...(lacksFailover(plan, findings)
      ? ['No leader comes after the one that commits a write, so a lost write cannot show: try --crashes 1.']
      : []),
    ...((plan.first.conditions.change || plan.first.conditions.upgrade) && plan.budgets.writes === 0
      ? ['No client wrote during the search, and a change can be safe for that reason alone: try --writes 1.']
      : []),
  ];
}

/** The names of those that the plan leaves out. */
export function uncheckedAmong(all: readonly { readonly name: string }[], plan: Plan): string[] {
  const checked = watchedBy(plan).map(({ name }) => name);
  return all.map(({ name }) => name).filter((name) => !checked.includes(name));
}

/** `all` are the properties that an order of restarts is usually held to. */
export function uncheckedNote(all: readonly { readonly name: string }[], plan: Plan): string | false {
  const unchecked = uncheckedAmong(all, plan);
  return (
    unchecked.length > 0 &&
    `An order that is called safe may still fail what was not checked: ${listOf(unchecked)}.`
  );
}

function wireNotes(plan: Plan): string[] {
  const { ensemble, network } = plan.first.conditions;
  const shared = isMix(plan.ruleSet) ? [] : ownRulesOf(plan).filter(isWireRule);
  const notes = shared.map(
    (rule) =>
      `Every server has the changed rule ${rule}. To see them talk to servers without it, use --server-rules or --next-rules.`,
  );
  if (wireOf(plan.ruleSet, ensemble, network === 'tcp')?.tracksCalls)
    notes.push(
      'Some two servers connect only if the higher id dials. Only --network tcp has that connection break, or be opened by an answer.',
    );
  return notes;
}

/** Only where the bounds alone make it certain. A scenario's steps may have called any rule. */
export function isNeverCalled(rule: RuleName, { first, budgets, job }: Plan): boolean {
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
    first.conditions.upgrade !== undefined ||
    branches.has('rolled-over');
  return branches.has('committed') && !mayElectAgain;
}
