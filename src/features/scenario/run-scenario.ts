import type { CalmRun } from '../../../spec/calm/settle.js';
import { makeSetup } from '../../../spec/cluster/setup.js';
import { storyProperties } from '../../../spec/properties/built-in.js';
import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import type { Trace } from '../../documents/trace-schema.js';
import { requireFitForDepth, requireHandshake } from '../../ensemble/job/require-depth.js';
import { recordTrace } from '../../ensemble/traces/record.js';
import { InputError } from '../../text/input-error.js';
import type { LoadedRunRules, RulesChoice } from '../rules/load-run-rules.js';
import { execute } from './execute.js';
import { Expectations } from './expectations.js';
import { lineError } from './read/line.js';
import type { Command, Scenario, ScenarioSource } from './read/scenario.js';
import { loadScenario } from './scenario-start.js';
import { Impossible, ScenarioWalk } from './scenario-walk.js';

/** In place of the scenario's own lines. `rules` or `serverRules` replaces both `rules` and `server-rules`. */
export interface RunOptions extends RulesChoice {}

export interface CommandResult {
  readonly line: number;
  readonly command: string;
  /** How many of the trace's steps have been taken when it is done. */
  readonly stepsTaken: number;
  /** For `settle`. */
  readonly end?: CalmRun['end'];
  /** For `expect`, and for a command that could not be carried out. */
  readonly passed?: boolean;
  /** What was so instead. */
  readonly failure?: string;
}

export interface ScenarioRun {
  readonly format: 'flecheck-run';
  readonly version: 1;
  /** `incomplete`: nothing failed, but a `settle` ran out of steps. */
  readonly verdict: 'passed' | 'failed' | 'incomplete';
  readonly commands: readonly CommandResult[];
  readonly trace: Trace;
}

/** Carries out a command that is no `expect`. */
export type Executor = (
  walk: ScenarioWalk,
  command: Exclude<Command, { kind: 'expect' }>,
) => void | Promise<void>;

/** An executor cannot carry out a command, by no fault of the file. The run fails, and ends there. */
export class CannotGoOn extends Error {}

/** Runs a scenario on the unreduced spec. A failed `expect` does not stop it. */
export async function runScenario(source: ScenarioSource, options: RunOptions = {}): Promise<ScenarioRun> {
  const { scenario, loaded } = await loadScenario(source, options);
  if (options.nextRules !== undefined) requireRestart(scenario, '--next-rules');
  return runParsed(scenario, loaded);
}

/** With no restart, a story would pass without any server having run what the flag names. */
export function requireRestart({ name, commands }: Scenario, flag: string): void {
  if (!commands.some((command) => command.kind === 'server' && command.action === 'restart'))
    throw new InputError(`${flag}: ${name} has no restart`);
}

export async function runParsed(
  scenario: Scenario,
  { ruleSet, properties }: LoadedRunRules,
  executor: Executor = execute,
): Promise<ScenarioRun> {
  for (const release of releasesOf(ruleSet)) {
    const refusal = whyNoChange(release, scenario.conditions.change);
    if (refusal) throw new InputError(`${scenario.name}: ${refusal}`);
    requireFitForDepth(scenario, release);
  }
  requireHandshake(scenario.conditions, ruleSet);
  const walk = new ScenarioWalk(makeSetup(scenario.conditions, ruleSet), scenario.disks);
  const known = storyProperties(scenario.conditions, properties);
  const expectations = new Expectations(walk, known);
  const commands: CommandResult[] = [];
  const hasFailed = (): boolean => commands.some(({ passed }) => passed === false);

  for (const command of scenario.commands) {
    const { line, text } = command;
    const note = (result: Partial<CommandResult>): void => {
      commands.push({ line, command: text, stepsTaken: walk.transitions.length, ...result });
    };
    try {
      note(await runCommand(command, walk, expectations, executor));
    } catch (error) {
      if (!(error instanceof Impossible || error instanceof CannotGoOn)) throw error;
      // Once the scenario has gone another way than its author expected, a dead end is no fault of the file.
      if (error instanceof Impossible && !hasFailed()) throw lineError(scenario.name, line, error.message);
      note({ passed: false, failure: error.message });
      break;
    }
    if (walk.calm?.end === 'out-of-steps') break;
  }

  const { calm, transitions } = walk;
  const heading = { property: null, ...(calm?.loop !== undefined && { loop: calm.loop }) };
  const trace = recordTrace(heading, { start: scenario, ruleSet, transitions });
  for (const index of walk.strays) trace.steps[index].stray = true;
  return {
    format: 'flecheck-run',
    version: 1,
    verdict: hasFailed() ? 'failed' : calm?.end === 'out-of-steps' ? 'incomplete' : 'passed',
    commands,
    trace,
  };
}

async function runCommand(
  command: Command,
  walk: ScenarioWalk,
  expectations: Expectations,
  executor: Executor,
): Promise<Partial<CommandResult>> {
  if (command.kind === 'expect') {
    const failure = expectations.failureOf(command);
    return failure === undefined ? { passed: true } : { passed: false, failure };
  }
  await executor(walk, command);
  return command.kind === 'settle' ? { end: walk.calm?.end } : {};
}
