import { type Conditions, makeSetup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { InputError } from '../../text/input-error.js';
import { builtInRules } from '../rules/built-in.js';
import { type LoadedRunRules, loadRunRules, type RulesChoice } from '../rules/load-run-rules.js';
import { execute } from './execute.js';
import { lineError, quoted } from './read/line.js';
import { parseScenario } from './read/parse-scenario.js';
import type { Scenario, ScenarioSource } from './read/scenario.js';
import { Impossible, ScenarioWalk } from './scenario-walk.js';

/** What a scenario says in place of a release when it was written for a rules file. */
export const CUSTOM_RULES = 'custom';

/** The rules that the user has named, or else the scenario's own. */
export function scenarioRules(source: ScenarioSource, choice: RulesChoice): Promise<LoadedRunRules> {
  const scenario = parseScenario(source);
  const rules = choice.rules ?? (choice.serverRules ? undefined : ownRules(scenario));
  return loadRunRules({ ...choice, rules }, serverIds(scenario.conditions.ensemble));
}

/** The built-in rules that a scenario names. Never a file: that is code. */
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
  ruleSet: RunRules,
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
  const walk = new ScenarioWalk(makeSetup(conditions, ruleSet), disks);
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
