import { flips } from '../../../spec/oracle/policy.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { wireOf } from '../../../spec/releases/wire-of.js';
import { REPLICATION_RULE_NAMES } from '../../../spec/replication/rules.js';
import { WIRE_RULE_NAMES } from '../../../spec/wire/rules.js';
import { ownSchedulesOf } from '../job/calm-schedules.js';
import type { Reduction } from '../job/job.js';
import type { Plan } from '../job/plan.js';
import { mergesRests } from './alike-rests.js';
import { canGroup } from './grouping.js';

/** The rules that are not handed the server's view, and have no say in replies or rounds. */
const SEE_NO_VIEW: readonly RuleName[] = [
  'totalOrderPredicate',
  'termPredicate',
  'sameVote',
  ...REPLICATION_RULE_NAMES,
  ...WIRE_RULE_NAMES,
];

/** The reductions that are switched on and whose arguments hold for this plan. */
export function validReductions(plan: Plan): Set<Reduction> {
  const { reductions, ruleSet, added, budgets, first } = plan;
  const checksRecovery = ownSchedulesOf(plan).length > 0 && !plan.recoversAtEnds;
  const { ensemble, until, change, upgrade, network, oraclePolicy } = first.conditions;
  // Several arguments need a message to a decided server to do no more than draw a reply.
  const mailOnlyAsks = !wireOf(ruleSet, ensemble, network === 'tcp')?.leavesMarks;
  // A user's rule or property is handed whole views, and may read any part of one.
  const readsAreKnown = added.length === 0 && [...ruleSet.opaque].every((rule) => SEE_NO_VIEW.includes(rule));
  const answersAsToday = !ruleSet.opaque.has('replyWhenDecided') && !ruleSet.opaque.has('replyToNonVoter');
  // An oracle makes the wait outlive its interruption, which the tally-free model does not keep.
  const guesses = reductions.has('tallies') && !ensemble.oracle;
  const ordersHandshake =
    reductions.has('handshake-order') &&
    readsAreKnown &&
    mailOnlyAsks &&
    // With an oracle a sync changes its leader, whose later steps depend on whether it has begun.
    !ensemble.oracle &&
    until === 'established' &&
    budgets.writes === 0 &&
    !ownSchedulesOf(plan).includes('all') &&
    change?.by !== 'reconfig' &&
    (!checksRecovery || reductions.has('calm-skip'));
  const holds: Record<Reduction, boolean> = {
    fold: true,
    replies: true,
    subsume: true,
    supporters: !guesses,
    tallies: guesses,
    'strict-order': ruleSet.opaque.has('totalOrderPredicate'),
    'dead-data': readsAreKnown && mailOnlyAsks,
    'handshake-order': ordersHandshake,
    'passive-observers': ordersHandshake && ensemble.observers.length > 0 && !change && !upgrade,
    'eager-learners':
      until === 'replicated' &&
      added.length === 0 &&
      answersAsToday &&
      mailOnlyAsks &&
      !change &&
      !ensemble.oracle &&
      !checksRecovery,
    grouping: canGroup(plan),
    // A calm run begins with the grants that are due to its survivors, which no state of the search need have.
    'calm-skip':
      checksRecovery && !flips(oraclePolicy) && (mailOnlyAsks || !ownSchedulesOf(plan).includes('all')),
    'calm-gaps': ownSchedulesOf(plan).includes('all'),
    cover: true,
    'alike-rests': upgrade !== undefined && mergesRests(plan),
    // Each of these is a search of its own.
    'shared-recovery': false,
    'pooled-mail': false,
  };
  return new Set([...reductions].filter((reduction) => holds[reduction]));
}
