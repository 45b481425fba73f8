import type { Property } from '../../../spec/properties/property.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';

export interface LoadedRules {
  readonly ruleSet: RuleSet;
  /** The properties that the rules add. */
  readonly properties: readonly Property[];
  /** Changes whenever the rules may have: a built-in name, or a hash of a file and all that it imports. */
  readonly digest: string;
}

/** Whether loading these rules would run a user's code. */
export function isRulesFile(name: string): boolean {
  return /\.[cm]?[jt]s$/i.test(name);
}

/** `name` is what `--rules` takes. */
export async function loadRules(name: string): Promise<LoadedRules> {
  const ruleSet = releaseRuleSet(name);
  if (!ruleSet) throw new InputError(`--rules: ${name} is not a known release`);
  return { ruleSet, properties: [], digest: ruleSet.name };
}
