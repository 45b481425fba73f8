import { InputError } from '../../text/input-error.js';
import type { LoadedRules } from './built-in.js';
import { runModule } from './run-module.js';
import { isDefinition, userRules } from './user-rules.js';

export async function loadRulesFile(file: string): Promise<LoadedRules> {
  const { exported, ...identity } = await runModule(file);
  if (!isDefinition(exported))
    throw new InputError(`${file}: expected export default defineRules('3.9', (base) => ({ ... }))`);
  return { ...userRules(file, exported), ...identity };
}
