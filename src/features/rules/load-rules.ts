import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { builtInRules, type LoadedRules, UNKNOWN_RELEASE } from './built-in.js';
import type { RulesDefinition } from './define-rules.js';

/** A release, the path of a rules file, or what `defineRules` returns. */
export type RulesSource = string | RulesDefinition;

/** `source` is how a message refers to the rules. A file is read afresh. */
export async function loadRules(rules: RulesSource, source = '--rules'): Promise<LoadedRules> {
  // Imported late, so that only a file pays for loading the compiler.
  if (typeof rules !== 'string') return (await import('./user-rules.js')).loadDefinition(rules, source);
  if (isRulesFile(rules)) return (await import('./rules-file.js')).loadRulesFile(rules);
  const loaded = builtInRules(rules, source);
  if (loaded) return loaded;
  const hint = rules.includes(',') ? '; only --server-rules takes a list' : '';
  throw new InputError(`${source}: ${rules} ${UNKNOWN_RELEASE}, nor a .ts or .js file${hint}`);
}
