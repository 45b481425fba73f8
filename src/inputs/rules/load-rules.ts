import type { Property } from '../../../spec/properties/property.js';
import { type RuleSet, TODAY } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';

export interface LoadedRules {
  readonly ruleSet: RuleSet;
  /** The properties that the rules add. */
  readonly properties: readonly Property[];
}

/** Whether loading these rules would run a user's code. */
export function isRulesFile(name: string): boolean {
  return /\.[cm]?[jt]s$/i.test(name);
}

/** `name` is what `--rules` takes. */
export async function loadRules(name: string): Promise<LoadedRules> {
  if (name !== '3.9' && name !== TODAY.name) throw new InputError(`--rules: ${name} is not a known release`);
  return { ruleSet: TODAY, properties: [] };
}
