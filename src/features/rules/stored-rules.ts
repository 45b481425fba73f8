// The rules that a trace or a scenario names. Either may come from anyone, so a name in it never causes a file to
// be run.
import { isRulesFile } from '../../text/is-rules-file.js';
import { builtInRules } from './built-in.js';
import type { RulesChoice } from './load-run-rules.js';

export interface StoredRules<Name> {
  readonly rules?: Name;
  readonly serverRules?: readonly Name[];
  readonly nextRules?: Name;
}

/**
 * What the user has chosen, and for the rest what is stored. `builtInName` is asked about each stored name that
 * is used, and must throw unless it `isBuiltIn`.
 */
export function withStoredRules<Name>(
  { rules, serverRules, nextRules }: RulesChoice,
  stored: StoredRules<Name>,
  builtInName: (name: Name, field: keyof RulesChoice) => string,
): RulesChoice {
  const own = (field: 'rules' | 'nextRules'): string | undefined => {
    const name = stored[field];
    return name === undefined ? undefined : builtInName(name, field);
  };
  const first = (): RulesChoice =>
    stored.serverRules
      ? { serverRules: stored.serverRules.map((name) => builtInName(name, 'serverRules')) }
      : { rules: own('rules') };
  return {
    ...(rules !== undefined || serverRules ? { rules, serverRules } : first()),
    nextRules: nextRules ?? own('nextRules'),
  };
}

/** `source` says where the name is stored. */
export function isBuiltIn(name: string, source: string): boolean {
  return !isRulesFile(name) && builtInRules(name, source) !== undefined;
}
