import { makeSetup } from '../../spec/cluster/setup.js';
import { releaseRuleSet } from '../../spec/releases/releases.js';
import { TODAY } from '../../spec/releases/rule-set.js';
import { execute } from '../../src/features/scenario/execute.js';
import { parseScenario } from '../../src/features/scenario/read/parse-scenario.js';
import { ScenarioWalk } from '../../src/features/scenario/scenario-walk.js';

/** Commands separated by `;` or by line ends, as a scenario. */
export function source(commands) {
  return { name: 'story', text: commands.replaceAll(';', '\n') };
}

/** Plays commands on the spec, and shows what a test of the spec looks at. */
export function story(commands, rules = undefined) {
  const scenario = parseScenario(source(commands));
  const named = releaseRuleSet(scenario.rules?.name ?? TODAY.name);
  const walk = new ScenarioWalk(
    makeSetup(scenario.conditions, rules ? { ...named, rules } : named),
    scenario.disks,
  );
  for (const command of scenario.commands) execute(walk, command);
  const events = walk.transitions.map(({ step }) => step.event);
  const view = (id) => walk.serverOf(id).view;
  return { ...walk, events, event: events.at(-1), view, disk: (id) => view(id).disk };
}

/** 1 and 2 have established epoch 2, and 3 starts, having accepted epoch 3. */
export const LATECOMER_AHEAD = `servers 3
  disk 1 zxid=1.1 accepted-epoch=1
  disk 2 zxid=1.1 accepted-epoch=1
  disk 3 zxid=1.1 accepted-epoch=3
  start 1
  start 2
  settle
  start 3`;
