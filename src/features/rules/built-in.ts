import { bugRuleSet, findBug } from '../../../spec/bugs/bugs.js';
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

/** A release, `ZOOKEEPER-N` or `ZOOKEEPER-N-fixed`. `source` says where the name was given. */
export function builtInRules(name: string, source: string): LoadedRules | undefined {
  const [, issue, fixed] = /^ZOOKEEPER-(\d+)(-fixed)?$/i.exec(name.trim()) ?? [];
  if (!issue) {
    const ruleSet = releaseRuleSet(name);
    return ruleSet && { ruleSet, properties: [], digest: ruleSet.name };
  }
  const bug = findBug(Number(issue));
  if (!bug) throw new InputError(`${source}: ${name} is not one of the bugs that \`flecheck bugs\` knows`);
  if (fixed && !bug.fixedIn) throw new InputError(`${source}: ZOOKEEPER-${issue} has no fix`);
  const ruleSet = bugRuleSet(bug, fixed ? 'after' : 'before');
  return {
    ruleSet,
    properties: typeof bug.property === 'string' ? [] : [bug.property],
    digest: ruleSet.name,
  };
}
