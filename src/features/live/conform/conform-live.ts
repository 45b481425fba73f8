import { BRANCHES, type Branch, branchesOf } from '../../../../spec/cluster/branches.js';
import type { Until } from '../../../../spec/cluster/setup.js';
import type { RuleSet } from '../../../../spec/releases/rule-set.js';
import { recordTrace } from '../../../ensemble/traces/record.js';
import { InputError } from '../../../text/input-error.js';
import { type Conformance, DEFAULT_SEED, requireStepsAndSeed } from '../../conform/conform.js';
import { rulesOfJar } from '../../conform/jar-rules.js';
import type { Mismatch } from '../../conform/mismatch.js';
import { nothingToCompare } from '../../conform/sources.js';
import { loadRules } from '../../rules/load-rules.js';
import { type LiveOptions, playOptionsOf } from '../live-run.js';
import { Departure, LEFT_OUT, type LeftOut } from '../play/departure.js';
import { onServers, type PlayOptions } from '../play/on-servers.js';
import { Supervisor } from '../servers/supervisor.js';
import { type LiveTrial, randomTrials, scriptedTrials } from './runs.js';

export const DEFAULT_LIVE_STEPS = 2000;
export const LIVE_DEPTHS = ['established', 'replicated'] as const;
const HANDSHAKE_BRANCHES = (Object.keys(BRANCHES) as Branch[]).filter(
  (name) => BRANCHES[name].part === 'handshake',
);

export interface LiveConformOptions extends LiveOptions {
  /** The least number of random steps. The scripted runs come on top. */
  readonly steps?: number;
  readonly seed?: number;
  /** The depth of the spec that the servers are held to. `established` unless given. */
  readonly until?: Exclude<Until, 'elected'>;
}

/** `steps` counts every kind of step, and `branches` has the handshake's. */
export interface LiveConformance extends Conformance {
  readonly live: {
    readonly until: Until;
    readonly runs: number;
    /** Runs that ended where the servers did something that the model is known to leave out. */
    readonly endedEarly: readonly { readonly leftOut: string; readonly runs: number }[];
  };
}

interface Outcome {
  readonly steps: number;
  readonly branches: readonly Branch[];
  readonly leftOut?: LeftOut;
  readonly mismatch?: Mismatch;
}

/** Do whole servers of this build behave as the spec says, through the handshake, writes and faults? */
export async function conformLive(options: LiveConformOptions): Promise<LiveConformance> {
  const {
    jar,
    rules,
    steps: wanted = DEFAULT_LIVE_STEPS,
    seed = DEFAULT_SEED,
    until = 'established',
  } = options;
  requireStepsAndSeed(wanted, seed);
  if (!LIVE_DEPTHS.includes(until)) throw new InputError(`--until takes ${LIVE_DEPTHS.join(' or ')}`);
  const named = rules === undefined ? undefined : (await loadRules(rules)).ruleSet;
  const playOptions = await playOptionsOf(options);

  return Supervisor.during(options, async (supervisor) => {
    const { version } = supervisor;
    const ruleSet = named ?? rulesOfJar(jar, version);
    const notes: string[] = [];
    const outcomes: Outcome[] = [];
    const sources: { name: string; steps: number }[] = [];
    const isOver = (): boolean => outcomes.some(({ mismatch }) => mismatch);
    const play = async (trial: LiveTrial, most: number): Promise<number> => {
      const outcome = await outcomeOf(trial, most, supervisor, ruleSet, playOptions);
      outcomes.push(outcome);
      return outcome.steps;
    };

    for (const [name, trial] of await scriptedTrials(ruleSet, until)) {
      if (!trial) notes.push(`These rules cannot take the scripted run in which ${name}.`);
      else if (!isOver()) sources.push({ name: `scripted: ${name}`, steps: await play(trial, Infinity) });
    }
    const random = { name: 'random runs', steps: 0 };
    for (const trial of randomTrials(ruleSet, until, seed)) {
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
      live: { until, runs: outcomes.length, endedEarly },
    };
  });
}

function outcomeOf(
  trial: LiveTrial,
  most: number,
  supervisor: Supervisor,
  ruleSet: RuleSet,
  playOptions: PlayOptions,
): Promise<Outcome> {
  return onServers(supervisor, trial, playOptions, async (player) => {
    const departure = await trial
      .play(player, most)
      .then(() => player.finish())
      .catch((error) => (error instanceof Departure ? error : Promise.reject(error)));
    const { transitions } = player.walk;
    const branches = transitions.slice(0, player.agreed).flatMap(({ step }) => branchesOf(step.event));
    const outcome = { steps: player.agreed, branches };
    if (!departure || departure.leftOut) return { ...outcome, leftOut: departure?.leftOut };

    const { differences, message } = departure;
    const heading = { property: null, diagnosis: `On ZooKeeper ${supervisor.version}, ${message}` };
    const trace = recordTrace(heading, {
      start: { conditions: trial.setup, disks: trial.disks },
      ruleSet,
      transitions,
    });
    return { ...outcome, mismatch: { server: differences[0].server, differences, trace } };
  });
}
