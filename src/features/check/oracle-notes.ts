// What a report says of the ensemble's oracle.
import { flips, whyNoGrants } from '../../../spec/oracle/policy.js';
import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import { ruleSetsOf } from '../../../spec/releases/mix.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { listOf } from '../../text/wording.js';

export function oracleNotes(plan: Plan): string[] {
  const { ensemble, oraclePolicy } = plan.first.conditions;
  if (!ensemble.oracle) return [];
  const refusal = whyNoGrants({ ...plan.first.conditions, oraclePolicy: 'exclusive' });
  const advice = refusal
    ? `--oracle exclusive ${refusal}`
    : '--oracle exclusive, or another policy, lets it grant';
  const isHeeded = ruleSetsOf(plan.ruleSet).some(({ rules }) => rules.consultsOracle());
  return [
    isHeeded && !oraclePolicy && `The oracle is modelled as never granting. ${advice}.`,
    flips(oraclePolicy) &&
      plan.checksRecovery &&
      'For recovers the oracle catches up once faults stop: it grants a lone survivor if its policy allows, and nobody else.',
    ...idleOracleNotes(plan),
  ].filter((note) => note !== false);
}

/** For an oracle that was asked for by name and cannot do what an oracle is for. `simulate` has no notes, so it warns. */
export function idleOracleWarnings(plan: Plan): string[] {
  return plan.job.oracle === undefined ? [] : idleOracleNotes(plan);
}

function idleOracleNotes({ first: { conditions }, ruleSet }: Plan): string[] {
  const older = ruleSetsOf(ruleSet).flatMap(({ name, rules }) => (rules.consultsOracle() ? [] : name));
  return [
    older.length > 0 &&
      `Under ${listOf(older)} a server ignores oraclePath, as every release before 3.8.0 does, and needs a majority.`,
    conditions.oraclePolicy !== undefined &&
      !grantMakesQuorum(conditions.ensemble) &&
      'With more than two voters a grant makes no quorum. It only keeps a server from following a lone LEADING vote.',
  ].filter((note) => note !== false);
}
