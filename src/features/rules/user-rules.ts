// A user's rules and properties, from a file or from a program, laid over a release and guarded.
import { randomUUID } from 'node:crypto';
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

export function isDefinition(value: unknown): value is RulesDefinition {
  const { release, patch } = (value ?? {}) as Partial<RulesDefinition>;
  return typeof release === 'string' && typeof patch === 'function';
}

/** For what a program hands to the library. No hash can follow its code, so its digest is never the same twice. */
export function loadDefinition(definition: unknown, source: string): LoadedRules {
  if (!isDefinition(definition))
    throw new InputError(
      `${source}: expected a release, a path or the result of defineRules, and not ${describeValue(definition)}`,
    );
  return { ...userRules(`defineRules(${definition.release})`, definition), digest: randomUUID() };
}

/** `file` names the rules in reports and messages. */
export function userRules(
  file: string,
  { release, patch }: RulesDefinition,
): Pick<LoadedRules, 'ruleSet' | 'properties'> {
  const below = builtInRules(release, file);
  if (!below) throw new InputError(`${file}: ${release} ${UNKNOWN_RELEASE}`);

  let added: unknown;
  const ruleSet = extendRuleSet(below.ruleSet, file, (base, rules) => {
    const { properties = [], ...overrides } = runPatch(file, () => patch(base, rules));
    added = properties;
    return guardedRules(file, overrides, base);
  });
  const properties = [...below.properties, ...customProperties(file, added, below.properties)];
  return { ruleSet, properties };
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
