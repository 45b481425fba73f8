// The oracle that a job or a scenario asks for.
import type { Conditions } from '../../../spec/cluster/setup.js';
import { FLIPPING_POLICIES, type OraclePolicy, whyNoGrants } from '../../../spec/oracle/policy.js';
import { InputError } from '../../text/input-error.js';

export const POLICY_NAMES = ['never', 'fixed:ID', ...FLIPPING_POLICIES].join(', ');

/** In any letter case. Undefined if it is no policy. */
export function parsePolicy(text: string): OraclePolicy | undefined {
  const word = text.trim().toLowerCase();
  const id = Number(/^fixed\s*:\s*(-?\d+)$/.exec(word)?.[1]);
  if (Number.isSafeInteger(id)) return `fixed:${id}`;
  return (['never', ...FLIPPING_POLICIES] as const).find((name) => name === word);
}

export function requireFitForOracle(conditions: Omit<Conditions, 'committed'>): void {
  const refusal = whyNoGrants(conditions);
  if (refusal) throw new InputError(`the oracle ${conditions.oraclePolicy} ${refusal}`);
}

/** The conditions with the oracle of `--oracle`, if that was given. */
export function withOracle<Given extends Pick<Conditions, 'ensemble' | 'oraclePolicy'>>(
  conditions: Given,
  flag: string | undefined,
): Given {
  if (flag === undefined) return conditions;
  const policy = typeof flag === 'string' ? parsePolicy(flag) : undefined;
  if (!policy) throw new InputError(`--oracle takes one of ${POLICY_NAMES}, not "${flag}"`);
  const { oraclePolicy: _own, ...rest } = conditions;
  if (rest.ensemble.groups)
    throw new InputError('--oracle cannot go with groups: with oraclePath set, ZooKeeper ignores them');
  const ensemble = { ...rest.ensemble, oracle: true };
  return { ...rest, ensemble, ...(policy !== 'never' && { oraclePolicy: policy }) } as Given;
}
