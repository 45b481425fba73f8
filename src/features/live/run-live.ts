import type { Action } from '../../../spec/cluster/action.js';
import { makeSetup } from '../../../spec/cluster/setup.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { decodeAction } from '../../documents/encode.js';
import { execute } from '../scenario/execute.js';
import { parseScenario } from '../scenario/read/parse-scenario.js';
import type { ScenarioSource } from '../scenario/read/scenario.js';
import {
  CannotGoOn,
  type Executor,
  requireRestart,
  runParsed,
  type ScenarioRun,
} from '../scenario/run-scenario.js';
import { ownRules } from '../scenario/scenario-start.js';
import { Impossible } from '../scenario/scenario-walk.js';
import { type LiveRun, liveRunOf, type MixedLiveOptions, playOptionsOf } from './live-run.js';
import { Departure } from './play/departure.js';
import { onServers, requirePlayable } from './play/on-servers.js';
import { PlanPlayer } from './play/plan-player.js';
import { requireJarForUpgrade, rulesOfLineup, withLineup } from './servers/lineup.js';

/** A calm schedule that goes round in a cycle could take the same detour for ever. */
const MAX_SETTLES = 5;

export interface LiveScenarioRun extends ScenarioRun {
  readonly live: LiveRun;
}

/** Runs a scenario on whole servers. Its expectations are tested on the run as they took it. */
export async function runScenarioLive(
  source: ScenarioSource,
  options: MixedLiveOptions,
): Promise<LiveScenarioRun> {
  const scenario = parseScenario(source, options.nextJar !== undefined);
  requirePlayable(scenario.conditions);
  requireJarForUpgrade(scenario.conditions, options, scenario.name);
  if (options.nextJar !== undefined) requireRestart(scenario, '--next-jar');
  // The jar's release replaces the scenario's own, but one that needs a rules file is still refused without it.
  ownRules(scenario, options);
  const playOptions = await playOptionsOf(options);

  return withLineup(options, serverIds(scenario.conditions.ensemble), async (lineup) => {
    const rules = { ruleSet: rulesOfLineup(lineup), properties: lineup.properties ?? [] };
    let run = await runParsed(scenario, rules);
    const actions = run.trace.steps.map(decodeAction);
    const laterThan = new Map(run.commands.map(({ line, stepsTaken }) => [line, actions.slice(stepsTaken)]));
    const setup = makeSetup(scenario.conditions, rules.ruleSet);

    return onServers(lineup, { setup, disks: scenario.disks, actions }, playOptions, async (player) => {
      const plan = new PlanPlayer(player);
      const live = await liveRunOf(lineup.versions, plan, async () => {
        let departure: unknown;
        const executor = onRealServers(plan, (line) => laterThan.get(line) ?? []);
        run = await runParsed(scenario, rules, (walk, command) =>
          executor(walk, command).catch((error) => {
            if (!(error instanceof Departure)) throw error;
            departure = error;
            throw new CannotGoOn(`the servers leave the scenario at step ${plan.step}: ${error.message}`);
          }),
        );
        if (departure) throw departure;
        return true;
      });
      return { ...run, live };
    });
  });
}

/** Each command is worked out on the spec, played, and then replaced by what the servers really did. */
export function onRealServers(
  plan: PlanPlayer,
  laterThan: (line: number) => readonly Action[],
): (...given: Parameters<Executor>) => Promise<void> {
  return async (walk, command) => {
    for (let round = 1; ; round++) {
      const [from, detours] = [walk.transitions.length, plan.detours.length];
      try {
        execute(walk, command);
      } catch (error) {
        if (!(error instanceof Impossible) || detours === 0) throw error;
        // The sync that the leader chose, or a step that a server owed, may have done this already.
        if (command.kind !== 'server' || command.action !== 'store-history')
          throw new CannotGoOn(`after the way that the real servers took, ${error.message}`);
      }
      plan.step = from;
      try {
        await plan.play(walk.transitions.slice(from), laterThan(command.line));
      } finally {
        const taken = plan.player.walk.actions.slice(from);
        if (plan.detours.length > detours || taken.length < walk.transitions.length - from)
          walk.retake(from, taken);
      }
      if (plan.detours.length === detours || command.kind !== 'settle') return;
      if (round === MAX_SETTLES) throw new CannotGoOn('the real servers keep leaving the calm schedule');
    }
  };
}
