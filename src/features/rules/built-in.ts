import { bugRuleSet, entryOfRules, nameOf } from '../../../spec/bugs/bugs.js';
import type { Property } from '../../../spec/properties/property.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { RELEASES } from '../../../spec/releases/versions.js';
import { InputError } from '../../text/input-error.js';

export interface LoadedRules {
  readonly ruleSet: RuleSet;
  /** The properties that the rules add. */
  readonly properties: readonly Property[];
  /** Changes whenever the rules may have: a built-in name, or a hash of a file and the files it imports. */
  readonly digest: string;
  /** A file of the rules that may load code which the digest misses. */
  readonly unhashable?: string;
}

export const UNKNOWN_RELEASE = `is not a known release (${RELEASES[0]} to ${RELEASES.at(-2)}, or master)`;

/**
 * A release, or an entry of `flecheck bugs` such as `ZOOKEEPER-N`, `ZOOKEEPER-N-fixed` or `trunc-loss`.
 * `source` says where the name was given.
 */
export function builtInRules(name: string, source: string): LoadedRules | undefined {
  const named = entryOfRules(name.trim());
  if (!named) {
    if (/^ZOOKEEPER-\d+(-fixed)?$/i.test(name.trim()))
      throw new InputError(`${source}: ${name} is not one of the bugs that \`flecheck bugs\` knows`);
    const ruleSet = releaseRuleSet(name);
    return ruleSet && { ruleSet, properties: [], digest: ruleSet.name };
  }
  const { entry, stage } = named;
  if (stage === 'after' && !entry.fixedIn) throw new InputError(`${source}: ${nameOf(entry)} has no fix`);
  const ruleSet = bugRuleSet(entry, stage);
  return {
    ruleSet,
    properties: typeof entry.property === 'string' ? [] : [entry.property],
    digest: ruleSet.name,
  };
}
