import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { builtInRules, type LoadedRules, UNKNOWN_RELEASE } from './built-in.js';

/** `name` is what `--rules` takes, and `source` is how a message refers to it. A file is read afresh. */
export async function loadRules(name: string, source = '--rules'): Promise<LoadedRules> {
  // Imported late, so that only a file pays for loading the compiler.
  if (isRulesFile(name)) return (await import('./rules-file.js')).loadRulesFile(name);
  const loaded = builtInRules(name, source);
  if (!loaded) throw new InputError(`${source}: ${name} ${UNKNOWN_RELEASE}, nor a .ts or .js file`);
  return loaded;
}
