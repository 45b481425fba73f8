import type { LiveRecipeRun, RecipeReport } from '../../../documents/recipe-schema.js';
import { InputError } from '../../../text/input-error.js';
import { type LiveOptions, playOptionsOf } from '../../live/live-run.js';
import { Supervisor } from '../../live/servers/supervisor.js';
import { beginsStall, whyUnplayable } from './playable.js';
import { play } from './player.js';
import { RealService } from './service.js';

/** Plays the first of a report's counterexamples that real servers can be made to take. */
export async function playRecipeLive(
  report: RecipeReport,
  options: Omit<LiveOptions, 'rules'>,
): Promise<RecipeReport> {
  const { keep, onStep } = await playOptionsOf(options);
  const traces = report.properties.flatMap(({ fails, trace }) => (fails && trace ? [trace] : []));
  const trace = traces.find(({ steps }) => !whyUnplayable(steps));
  const live = await Supervisor.during(options, async (supervisor): Promise<LiveRecipeRun> => {
    const { version } = supervisor;
    if (version.startsWith('3.4.'))
      throw new InputError(`--live plays recipes on ZooKeeper 3.5 and later, not ${version}`);
    if (!trace) {
      const why = traces[0]
        ? `a proxy cannot bring about ${traces[0].property}, whose ${whyUnplayable(traces[0].steps)}`
        : 'there is no counterexample';
      return { version, property: null, steps: 0, reproduced: false, why };
    }
    const canStall = trace.steps.some(beginsStall);
    const { steps, difference } = await RealService.during(supervisor, { canStall, keep }, (service) =>
      play(service, trace, onStep),
    );
    const why = difference && `at step ${steps + 1}, ${difference}`;
    return { version, property: trace.property, steps, reproduced: !why, ...(why && { why }) };
  });
  return { ...report, live };
}
