import { makeSetup } from '../../spec/cluster/setup.js';
import { releaseRuleSet } from '../../spec/releases/releases.js';
import { TODAY } from '../../spec/releases/rule-set.js';
import { obey } from '../../src/features/scenario/obey.js';
import { scenarioOf } from '../../src/features/scenario/scenario-start.js';
import { Stage } from '../../src/features/scenario/stage.js';

/** Commands separated by `;` or by line ends, as a scenario. */
export function source(commands) {
  return { name: 'story', text: commands.replaceAll(';', '\n') };
}

/** Plays commands on the spec, and shows what a test of the spec looks at. */
export function story(commands, rules = undefined) {
  const scenario = scenarioOf(source(commands));
  const named = releaseRuleSet(scenario.rules?.name ?? TODAY.name).rules;
  const stage = new Stage(makeSetup(scenario.conditions, rules ?? named), scenario.disks);
  for (const command of scenario.commands) obey(stage, command);
  const events = stage.transitions.map(({ step }) => step.event);
  const view = (id) => stage.serverOf(id).view;
  return { ...stage, events, event: events.at(-1), view, disk: (id) => view(id).disk };
}
