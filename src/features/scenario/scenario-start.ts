import { type Conditions, makeSetup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';
import { builtInRules } from '../rules/built-in.js';
import { execute } from './execute.js';
import { lineError, quoted } from './read/line.js';
import { parseScenario } from './read/parse-scenario.js';
import type { Scenario, ScenarioSource } from './read/scenario.js';
import { Impossible, ScenarioWalk } from './scenario-walk.js';

/** What a scenario says in place of a release when it was written for a rules file. */
export const CUSTOM_RULES = 'custom';

/** The built-in rules that a scenario names, for when the user has named none. Never a file: that is code. */
export function scenarioRules(source: ScenarioSource): string | undefined {
  return ownRules(parseScenario(source));
}

export function ownRules({ name, rules }: Scenario): string | undefined {
  if (!rules || builtInRules(rules.name, `${name}, line ${rules.line}`)) return rules?.name;
  const cause = rules.name === CUSTOM_RULES ? 'it needs custom rules' : `${quoted(rules.name)} is no release`;
  throw lineError(
    name,
    rules.line,
    `${cause}, and a rules file is loaded only when you pass it with --rules`,
  );
}

/** Where a scenario ends, as its real steps. Its `expect` lines are not tested, and a partition is healed. */
export function scenarioStart(
  source: ScenarioSource,
  rules: Rules,
  overrides: Partial<Pick<Conditions, 'network' | 'until' | 'wildcardAddresses'>> = {},
): Start {
  const { name, disks, commands, conditions: own } = parseScenario(source);
  const conditions = {
    ...own,
    network: overrides.network ?? own.network,
    until: overrides.until ?? own.until,
    ...(overrides.wildcardAddresses && { wildcardAddresses: true }),
  };
  if (own.change && (conditions.network === 'tcp' || conditions.until === 'elected'))
    throw new InputError(
      `${name}: its change of membership needs the handshake, and a network other than tcp`,
    );
  if (own.wildcardAddresses && conditions.network !== 'tcp')
    throw new InputError(`${name}: its wildcard addresses need --network tcp`);
  const walk = new ScenarioWalk(makeSetup(conditions, rules), disks);
  for (const command of commands) {
    try {
      if (command.kind === 'inject') throw new Impossible('a search cannot start after a made-up message');
      if (command.kind !== 'expect') execute(walk, command);
      if (walk.calm?.end === 'out-of-steps') throw new Impossible('the calm schedule finds no end');
    } catch (error) {
      throw error instanceof Impossible ? lineError(name, command.line, error.message) : error;
    }
  }
  return { conditions, disks, prefix: walk.actions };
}
