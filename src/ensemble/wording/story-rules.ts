import { serverIds } from '../../../spec/server/ensemble.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Step, Story } from '../../render/story.js';
import { placementText, rulesByStep, shortName } from './server-rules.js';

/** In a mix or an upgrade, says what each server runs: in its heading, on its card, and at each restart. */
export function withServerRules(story: Story, trace: Trace): Story {
  const byStep = rulesByStep(trace);
  if (!byStep) return story;
  const { config } = trace;
  const short = (name: string): string => shortName(name, config);
  const [first, last] = [byStep[0], byStep[byStep.length - 1]];

  const stepWithRules = (step: Step, number: number): Step => {
    const [before, names] = [byStep[number - 1] ?? first, byStep[number]];
    const cells = step.cells.map((cell, lane) => ({
      ...cell,
      facts: { runs: names[lane], ...cell.facts },
      ...(names[lane] !== before[lane] && { changes: [`on ${short(names[lane])}`, ...(cell.changes ?? [])] }),
    }));
    if (names === before) return { ...step, cells };
    const milestone = `from here, ${placementText(serverIds(config), names.map(short))}`;
    return { ...step, cells, milestones: [...(step.milestones ?? []), milestone] };
  };
  return {
    ...story,
    columns: story.columns.map((column, lane) => ({
      ...column,
      subtitle: [...new Set([first[lane], last[lane]])].map(short).join('→'),
      atEnd: [...(column.atEnd ?? []), `runs: ${last[lane]}`],
    })),
    steps: story.steps.map(stepWithRules),
  };
}
