import leven from 'leven';
import { extendRuleSet, RULE_NAMES, type RuleName, type Rules } from '../../../spec/releases/rule-set.js';
import { describeThrown, describeValue, placeOf } from '../../checker/threads/describe.js';
import { loading } from '../../checker/threads/user-code.js';
import { InputError } from '../../text/input-error.js';
import { expectedAnswerOf } from './answers.js';
import { builtInRules, type LoadedRules, UNKNOWN_RELEASE } from './built-in.js';
import { customProperties } from './custom-properties.js';
import type { RulesDefinition, RulesPatch } from './define-rules.js';
import { guard } from './guard.js';
import { runModule } from './run-module.js';

export async function loadRulesFile(file: string): Promise<LoadedRules> {
  const { exported, ...identity } = await runModule(file);
  const { release, patch } = (exported ?? {}) as Partial<RulesDefinition>;
  if (typeof release !== 'string' || typeof patch !== 'function') {
    throw new InputError(`${file}: expected export default defineRules('3.9', (base) => ({ ... }))`);
  }
  const below = builtInRules(release, file);
  if (!below) throw new InputError(`${file}: ${release} ${UNKNOWN_RELEASE}`);

  let added: unknown;
  const ruleSet = extendRuleSet(below.ruleSet, file, (base, rules) => {
    const { properties = [], ...overrides } = runPatch(file, () => patch(base, rules));
    added = properties;
    return guardedRules(file, overrides, base);
  });
  const properties = [...below.properties, ...customProperties(file, added, below.properties)];
  return { ruleSet, properties, ...identity };
}

function runPatch(file: string, run: () => RulesPatch): RulesPatch {
  let patch: RulesPatch;
  try {
    patch = loading(file, run);
  } catch (error) {
    throw new InputError(`${placeOf(file, error)}: ${describeThrown(error)}`);
  }
  // The methods of a class, or what a promise holds, would be passed over in silence.
  if (patch && Object.getPrototypeOf(patch) === Object.prototype) return patch;
  throw new InputError(
    `${file}: the function given to defineRules must return a plain object, as (base) => ({ ... }) does`,
  );
}

function guardedRules(file: string, overrides: Record<string, unknown>, base: Rules): Partial<Rules> {
  const changed = Object.entries(overrides).filter(([key, rule]) => rule !== base[ruleName(file, key)]);
  return Object.fromEntries(
    changed.map(([name, rule]) => {
      if (typeof rule !== 'function') {
        throw new InputError(`${file}: ${name} is ${describeValue(rule)} and not a function`);
      }
      return [name, guard({ file, name, answer: expectedAnswerOf(name as RuleName) }, rule as () => unknown)];
    }),
  );
}

function ruleName(file: string, key: string): RuleName {
  const name = RULE_NAMES.find((rule) => rule === key);
  if (name) return name;
  const distance = (rule: string): number => leven(rule.toLowerCase(), key.toLowerCase());
  const [nearest] = [...RULE_NAMES, 'properties'].sort((a, b) => distance(a) - distance(b));
  const hint =
    distance(nearest) <= key.length / 2 ? `did you mean ${nearest}?` : '`flecheck rules` lists them';
  throw new InputError(`${file}: ${key} is not a rule; ${hint}`);
}
