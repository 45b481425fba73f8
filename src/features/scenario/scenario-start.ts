import { type Conditions, makeSetup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { whyNoUpgrade } from '../../../spec/cluster/upgrade.js';
import { isMix, type RunRules } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { upgradeOf } from '../../ensemble/job/change-starts.js';
import type { Job } from '../../ensemble/job/job.js';
import { requireFitForOracle, withOracle } from '../../ensemble/job/oracle-policy.js';
import { flagOf } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import { type LoadedRunRules, loadRunRules, type RulesChoice } from '../rules/load-run-rules.js';
import { isBuiltIn, withStoredRules } from '../rules/stored-rules.js';
import { execute } from './execute.js';
import { lineError, quoted } from './read/line.js';
import { parseScenario } from './read/parse-scenario.js';
import type { Scenario, ScenarioSource } from './read/scenario.js';
import { Impossible, ScenarioWalk } from './scenario-walk.js';

/** What a scenario says in place of a release when it was written for a rules file. */
export const CUSTOM_RULES = 'custom';

/** The rules that the user has named, and for the rest the scenario's own. Those are never a file: that is code. */
export function ownRules(scenario: Scenario, choice: RulesChoice = {}): RulesChoice {
  return withStoredRules(choice, scenario, ({ name, line }, field) => {
    if (isBuiltIn(name, `${scenario.name}, line ${line}`)) return name;
    const cause = name === CUSTOM_RULES ? 'it needs custom rules' : `${quoted(name)} is no release`;
    const remedy = `a rules file is loaded only when you pass it with ${flagOf(field)}`;
    throw lineError(scenario.name, line, `${cause}, and ${remedy}`);
  });
}

/** A scenario as it reads under the user's choice of rules, and the rules to run it under. */
export function scenarioUnder(
  source: ScenarioSource,
  choice: RulesChoice,
): { scenario: Scenario; choice: RulesChoice } {
  const scenario = parseScenario(source, choice.nextRules !== undefined);
  return { scenario, choice: ownRules(scenario, choice) };
}

export async function loadScenario(
  source: ScenarioSource,
  chosen: RulesChoice,
): Promise<{ scenario: Scenario; loaded: LoadedRunRules }> {
  const { scenario, choice } = scenarioUnder(source, chosen);
  return { scenario, loaded: await loadRunRules(choice, serverIds(scenario.conditions.ensemble)) };
}

/** Where a scenario ends, as its real steps. Its `expect` lines are not tested, and a partition is healed. */
export function scenarioStart(
  source: ScenarioSource,
  ruleSet: RunRules,
  overrides: Partial<Pick<Conditions, 'network' | 'until' | 'wildcardAddresses'>> &
    Pick<Job, 'oracle' | 'order'> = {},
): Start {
  const {
    name,
    disks,
    commands,
    conditions: own,
  } = parseScenario(source, isMix(ruleSet) && ruleSet.next !== undefined);
  const conditions = {
    ...withOracle(own, overrides.oracle),
    network: overrides.network ?? own.network,
    until: overrides.until ?? own.until,
    // The scenario's own restarts are held to this order too.
    ...(own.upgrade && overrides.order && { upgrade: upgradeOf(overrides, own) }),
    ...(overrides.wildcardAddresses && { wildcardAddresses: true }),
  };
  if (own.change && (conditions.network === 'tcp' || conditions.until === 'elected'))
    throw new InputError(
      `${name}: its change of membership needs the handshake, and a network other than tcp`,
    );
  const refusal = own.upgrade && whyNoUpgrade(conditions);
  if (refusal) throw new InputError(`${name}: ${refusal.why}`);
  if (own.wildcardAddresses && conditions.network !== 'tcp')
    throw new InputError(`${name}: its wildcard addresses need --network tcp`);
  if (own.change && conditions.ensemble.oracle)
    throw new InputError(`${name}: its change of membership cannot be checked with an oracle`);
  requireFitForOracle(conditions);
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
