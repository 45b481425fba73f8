import { fixedGrantee, flips } from '../../../spec/oracle/policy.js';
import type { RunConfig } from '../../documents/trace-schema.js';

/** Whom each policy grants. */
export const POLICY_TEXT = {
  exclusive: 'at most one voter, and only while the others are down',
  latest: 'at most one voter, and only while the others are down and have no later data',
  'one-at-a-time': 'at most one voter, at any time',
  any: 'any voter, at any time',
} as const;

/** The line on the oracle at the head of a trace or a report, if there is one. */
export function oracleFacts({ oracle, oraclePolicy }: RunConfig): { Oracle?: string } {
  if (!oracle) return {};
  if (!oraclePolicy) return { Oracle: 'never: it grants nobody' };
  const grants = flips(oraclePolicy)
    ? `${POLICY_TEXT[oraclePolicy]}; any number of flips`
    : `${fixedGrantee(oraclePolicy)} from the start, and nobody else`;
  return { Oracle: `${oraclePolicy}: it grants ${grants}` };
}
