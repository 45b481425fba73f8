import type { Property } from '../../../spec/properties/property.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { decodeStart } from '../../documents/encode.js';
import type { Trace } from '../../documents/trace-schema.js';
import { type Replay, replayOnSpec, stillShows } from '../../ensemble/traces/replay.js';
import { type ReplayResult, requireModelled, resultOf } from '../replay/replay.js';
import { builtInRules } from '../rules/built-in.js';
import { type LiveRun, liveRunOf, type MixedLiveOptions, playOptionsOf } from './live-run.js';
import { describeDifferences } from './play/departure.js';
import { onServers, requirePlayable } from './play/on-servers.js';
import { PlanPlayer } from './play/plan-player.js';
import { requireJarForUpgrade, rulesOfLineup, withLineup } from './servers/lineup.js';

export interface LiveReplayResult extends ReplayResult {
  readonly live: LiveRun;
}

/** Does the trace happen on whole servers of these builds? The spec is held to the trace, and they to the spec. */
export async function replayLive(trace: Trace, options: MixedLiveOptions): Promise<LiveReplayResult> {
  const { conditions, disks } = decodeStart(trace);
  requirePlayable(conditions);
  requireJarForUpgrade(conditions, options, 'the trace');
  const playOptions = await playOptionsOf(options);

  return withLineup(options, serverIds(conditions.ensemble), async (lineup) => {
    const ruleSet = rulesOfLineup(lineup);
    const { properties = ownProperties(trace) } = lineup;
    for (const release of releasesOf(ruleSet)) requireModelled(trace, release);
    const planned = replayOnSpec(trace, ruleSet, properties);
    const { setup, transitions } = planned;
    const actions = transitions.map(({ action }) => action);

    return onServers(lineup, { setup, disks, actions }, playOptions, async (player) => {
      const plan = new PlanPlayer(player);
      const { calmFrom = transitions.length } = trace;
      let calmFromNow = 0;
      const live = await liveRunOf(lineup.versions, plan, async () => {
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

/** Those that come with the built-in rules which the trace names, such as a bug's. */
function ownProperties({ config: { rules, serverRules = [rules], nextRules } }: Trace): Property[] {
  const names = new Set([serverRules, nextRules ?? []].flat());
  return [...names].flatMap((name) => builtInRules(name, "the trace's config.rules")?.properties ?? []);
}

function leavesTrace({ failure }: Replay): boolean {
  return failure !== null && failure.step !== null;
}
