import { BRANCHES, type Branch, branchesOf } from '../../../../spec/cluster/branches.js';
import type { Until } from '../../../../spec/cluster/setup.js';
import { majorityEnsemble } from '../../../../spec/server/ensemble.js';
import { recordTrace } from '../../../ensemble/traces/record.js';
import { InputError } from '../../../text/input-error.js';
import { counted } from '../../../text/wording.js';
import { type Conformance, DEFAULT_SEED, requireStepsAndSeed } from '../../conform/conform.js';
import type { Mismatch } from '../../conform/mismatch.js';
import { nothingToCompare } from '../../conform/sources.js';
import { type MixedLiveOptions, playOptionsOf } from '../live-run.js';
import { Departure, LEFT_OUT, type LeftOut } from '../play/departure.js';
import { onServers, type PlayOptions } from '../play/on-servers.js';
import { buildsText, rulesOfLineup, type Versions, withLineup } from '../servers/lineup.js';
import { type LiveTrial, randomTrials, SIZES, scriptedTrials, upgradeTrials } from './runs.js';
import { isUpgraded } from './upgrades.js';

export const DEFAULT_LIVE_STEPS = 2000;
export const LIVE_DEPTHS = ['established', 'replicated'] as const;
const HANDSHAKE_BRANCHES = (Object.keys(BRANCHES) as Branch[]).filter(
  (name) => BRANCHES[name].part === 'handshake',
);

export interface LiveConformOptions extends MixedLiveOptions {
  /** The least number of random steps. The scripted runs, or the upgrades behind each leader, come on top. */
  readonly steps?: number;
  readonly seed?: number;
  /** The depth of the spec that the servers are held to. `established` unless given. */
  readonly until?: Exclude<Until, 'elected'>;
}

/** `steps` counts every kind of step, and `branches` has the handshake's. */
export interface LiveConformance extends Conformance {
  readonly live: Omit<Versions, 'version'> & {
    readonly until: Until;
    readonly runs: number;
    /** With `nextJar`: how many runs came to rest with every server upgraded. */
    readonly upgraded?: number;
    /** Runs that ended where the servers did something that the model is known to leave out. */
    readonly endedEarly: readonly { readonly leftOut: string; readonly runs: number }[];
  };
}

interface Outcome {
  readonly steps: number;
  readonly branches: readonly Branch[];
  readonly isUpgraded?: boolean;
  readonly leftOut?: LeftOut;
  readonly mismatch?: Mismatch;
}

/** Do whole servers of these builds behave as the spec says, through the handshake, writes and faults? */
export async function conformLive(options: LiveConformOptions): Promise<LiveConformance> {
  const { steps: wanted = DEFAULT_LIVE_STEPS, seed = DEFAULT_SEED, until = 'established' } = options;
  requireStepsAndSeed(wanted, seed);
  if (!LIVE_DEPTHS.includes(until)) throw new InputError(`--until takes ${LIVE_DEPTHS.join(' or ')}`);
  if (until === 'replicated' && options.nextJar !== undefined)
    throw new InputError('the depth replicated has no rolling restarts');
  const size = sizeOf(options);
  const playOptions = await playOptionsOf(options);

  return withLineup(options, majorityEnsemble(size ?? SIZES[0]).voters, async (lineup) => {
    const { version, ...otherVersions } = lineup.versions;
    const ruleSet = rulesOfLineup(lineup);
    const notes: string[] = [];
    const outcomes: Outcome[] = [];
    const sources: { name: string; steps: number }[] = [];
    const isOver = (): boolean => outcomes.some(({ mismatch }) => mismatch);
    const play = async (trial: LiveTrial, most: number): Promise<number> => {
      const outcome = await outcomeOf(trial, most, playOptions);
      outcomes.push(outcome);
      return outcome.steps;
    };

    const first = lineup.next ? upgradeTrials(lineup, seed) : await scriptedTrials(lineup, until);
    for (const [name, trial] of first) {
      if (!trial) notes.push(`These rules cannot take the scripted run in which ${name}.`);
      else if (!isOver())
        sources.push({ name: lineup.next ? name : `scripted: ${name}`, steps: await play(trial, Infinity) });
    }
    const random = { name: 'random runs', steps: 0 };
    for (const trial of randomTrials(lineup, until, seed, size)) {
      if (isOver() || random.steps >= wanted) break;
      const taken = await play(trial, wanted - random.steps);
      if (taken === 0 && !isOver()) throw nothingToCompare(ruleSet);
      random.steps += taken;
    }

    const taken = outcomes.flatMap(({ branches }) => branches);
    const endedEarly = Object.entries(LEFT_OUT)
      .map(([name, leftOut]) => ({ leftOut, runs: outcomes.filter((one) => one.leftOut === name).length }))
      .filter(({ runs }) => runs > 0);
    return {
      format: 'flecheck-conformance',
      version: 1,
      jar: { version },
      rules: ruleSet.name,
      seed,
      steps: outcomes.reduce((sum, { steps }) => sum + steps, 0),
      sources: [...sources, random],
      branches: Object.fromEntries(
        HANDSHAKE_BRANCHES.map((name) => [name, taken.filter((one) => one === name).length]),
      ),
      extensions: {},
      mismatches: outcomes.flatMap(({ mismatch }) => mismatch ?? []),
      notes,
      live: {
        ...otherVersions,
        until,
        runs: outcomes.length,
        ...(lineup.next && { upgraded: outcomes.filter(({ isUpgraded }) => isUpgraded).length }),
        endedEarly,
      },
    };
  });
}

/** The number of servers, if a list gives it. */
function sizeOf({ serverJars, serverRules }: LiveConformOptions): number | undefined {
  const size = (serverJars ?? serverRules)?.length;
  if (size === undefined || SIZES.some((known) => known === size)) return size;
  throw new InputError(
    `--server-${serverJars ? 'jars' : 'rules'} has ${counted(size, 'value')}, and conform runs ${SIZES[0]} to ${SIZES.at(-1)} servers`,
  );
}

function outcomeOf(trial: LiveTrial, most: number, playOptions: PlayOptions): Promise<Outcome> {
  const { lineup, setup } = trial;
  return onServers(lineup, trial, playOptions, async (player) => {
    const departure = await trial
      .play(player, most)
      .then(() => player.finish())
      .catch((error) => (error instanceof Departure ? error : Promise.reject(error)));
    const { transitions } = player.walk;
    const branches = transitions.slice(0, player.agreed).flatMap(({ step }) => branchesOf(step.event));
    const outcome = { steps: player.agreed, branches };
    if (!departure) return { ...outcome, isUpgraded: isUpgraded(player.walk) };
    if (departure.leftOut) return { ...outcome, leftOut: departure.leftOut };

    const { differences, message } = departure;
    const heading = { property: null, diagnosis: `On ${buildsText(lineup.versions)}, ${message}` };
    const trace = recordTrace(heading, {
      start: { conditions: setup, disks: trial.disks },
      ruleSet: setup.ruleSet,
      transitions,
    });
    return { ...outcome, mismatch: { server: differences[0].server, differences, trace } };
  });
}
