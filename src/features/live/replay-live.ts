import { decodeStart } from '../../documents/encode.js';
import type { Trace } from '../../documents/trace-schema.js';
import { type Replay, replayOnSpec, stillShows } from '../../ensemble/traces/replay.js';
import { rulesOfJar } from '../conform/jar-rules.js';
import { type ReplayResult, requireModelled, resultOf } from '../replay/replay.js';
import { builtInRules } from '../rules/built-in.js';
import { loadRules } from '../rules/load-rules.js';
import { type LiveOptions, type LiveRun, liveRunOf, playOptionsOf } from './live-run.js';
import { describeDifferences } from './play/departure.js';
import { onServers, requirePlayable } from './play/on-servers.js';
import { PlanPlayer } from './play/plan-player.js';
import { Supervisor } from './servers/supervisor.js';

export interface LiveReplayResult extends ReplayResult {
  readonly live: LiveRun;
}

/** Does the trace happen on whole servers of this build? The spec is held to the trace, and they to the spec. */
export async function replayLive(trace: Trace, options: LiveOptions): Promise<LiveReplayResult> {
  const { conditions, disks } = decodeStart(trace);
  requirePlayable(conditions);
  const named = options.rules === undefined ? undefined : await loadRules(options.rules);
  const { properties = [] } = named ?? builtInRules(trace.config.rules, "the trace's config.rules") ?? {};
  const playOptions = await playOptionsOf(options);

  return Supervisor.during(options, async (supervisor) => {
    const ruleSet = named?.ruleSet ?? rulesOfJar(options.jar, supervisor.version);
    requireModelled(trace, ruleSet.release);
    const planned = replayOnSpec(trace, ruleSet, properties);
    const { setup, transitions } = planned;
    const actions = transitions.map(({ action }) => action);

    return onServers(supervisor, { setup, disks, actions }, playOptions, async (player) => {
      const plan = new PlanPlayer(player);
      const { calmFrom = transitions.length } = trace;
      let calmFromNow = 0;
      const live = await liveRunOf(plan, async () => {
        await plan.play(transitions.slice(0, calmFrom), actions.slice(calmFrom));
        calmFromNow = player.walk.transitions.length;
        await plan.play(transitions.slice(calmFrom));
        return !leavesTrace(planned);
      });

      let outcome = planned;
      if (live.departure) {
        const { step, differences } = live.departure;
        const failure = { step: step - 1, reason: describeDifferences(differences) };
        outcome = { ...planned, failure, propertyChecked: false };
      } else if (live.detours.length > 0 && !leavesTrace(planned)) {
        const shown = stillShows(
          { ...trace, calmFrom: calmFromNow },
          player.walk.transitions,
          setup,
          properties,
        );
        const verb = trace.kind && trace.kind !== 'sometimes' ? 'violates' : 'shows';
        const reason = `as the real servers took it, the run no longer ${verb} ${trace.property}`;
        const failure = shown === false ? { step: null, reason } : null;
        outcome = { ...planned, failure, propertyChecked: shown !== undefined };
      }
      return { ...resultOf(trace, ruleSet.name, outcome), live };
    });
  });
}

function leavesTrace({ failure }: Replay): boolean {
  return failure !== null && failure.step !== null;
}
