// The runs that `conform --live` takes through whole servers.
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { makeSetup, type Until } from '../../../../spec/cluster/setup.js';
import { type Disk, makeDisk } from '../../../../spec/server/disk.js';
import { type Ensemble, majorityEnsemble, serverIds } from '../../../../spec/server/ensemble.js';
import { epochOf, makeZxid } from '../../../../spec/server/zxid.js';
import { chosenMoves, type Schedule } from '../../../ensemble/schedule/schedule.js';
import { replayOnSpec } from '../../../ensemble/traces/replay.js';
import { InputError } from '../../../text/input-error.js';
import { startOf } from '../../conform/random-starts.js';
import { filesIn } from '../../java/classpath.js';
import { PACKAGE_ROOT } from '../../java/compile.js';
import { parseScenario, readScenario } from '../../scenario/read/parse-scenario.js';
import { runParsed } from '../../scenario/run-scenario.js';
import type { Run } from '../play/on-servers.js';
import { PlanPlayer } from '../play/plan-player.js';
import type { Player } from '../play/player.js';
import { type Lineup, rulesOfLineup } from '../servers/lineup.js';
import { playUpgrade } from './upgrades.js';

const SCRIPTS = join(PACKAGE_ROOT, 'src/features/live/conform/scripts');
/** A run is long enough for several leaders, and short enough that its trace can be read. */
const STEPS_PER_SERVER = 70;
const CHOICES = 20_000;

/** The sizes of the random ensembles. The scripted runs have the smallest. */
export const SIZES = [3, 4, 5] as const;

export interface LiveTrial extends Run {
  readonly lineup: Lineup;
  /** Plays the run. A random one that is no upgrade stops when it has taken `most` steps. */
  play(player: Player, most: number): Promise<void>;
}

/** They reach the branches that a random run seldom does. Null for one that these rules cannot take. */
export async function scriptedTrials(
  given: Lineup,
  until: Until,
): Promise<[name: string, trial: LiveTrial | null][]> {
  const lineup = lineupOfSize(given, SIZES[0]);
  const ruleSet = rulesOfLineup(lineup);
  const scripted = async (path: string): Promise<LiveTrial> => {
    const scenario = parseScenario(await readScenario(path));
    const { trace } = await runParsed(scenario, { ruleSet, properties: [] });
    const { setup, transitions } = replayOnSpec(trace, ruleSet);
    return {
      lineup,
      setup,
      disks: scenario.disks,
      actions: [],
      play: (player) => new PlanPlayer(player).play(transitions),
    };
  };
  const paths = await filesIn(join(SCRIPTS, until), '.scenario');
  return Promise.all(
    paths.map(
      async (path): Promise<[string, LiveTrial | null]> => [
        basename(path, '.scenario').replaceAll('-', ' '),
        await scripted(path).catch((error) => (error instanceof InputError ? null : Promise.reject(error))),
      ],
    ),
  );
}

const WEIGHTED: Ensemble = {
  ...majorityEnsemble(3),
  groups: [{ id: 1, members: [1, 2, 3].map((id) => ({ id, weight: id })) }],
};
const ENSEMBLES: readonly (readonly [weight: number, ensemble: Ensemble])[] = [
  [5, majorityEnsemble(3)],
  [1, { voters: [1, 2, 3], observers: [4] }],
  [1, { voters: [2, 3, 4], observers: [1] }],
  [1, WEIGHTED],
  [1, majorityEnsemble(5)],
];

/** A list of jars or of rules is for one size. */
function ensembles(size: number | undefined): fc.Arbitrary<Ensemble> {
  const fitting = ENSEMBLES.filter(
    ([, ensemble]) => size === undefined || serverIds(ensemble).length === size,
  );
  return fc.oneof(...fitting.map(([weight, ensemble]) => ({ weight, arbitrary: fc.constant(ensemble) })));
}

const disks = fc
  .tuple(
    fc.constantFrom(0n, ...[1, 1, 2, 2, 3].map((counter) => makeZxid(1, counter)), makeZxid(2, 1)),
    fc.nat(7),
  )
  .map(([zxid, die]) => makeDisk(zxid, epochOf(zxid), epochOf(zxid) + Number(die === 0)));

/** Elections are `conform`'s own business, so these hurry through them. Each start costs a JVM, so crashes are few. */
function weights(): fc.Arbitrary<Schedule['weights']> {
  const between = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });
  return fc.record({
    next: between(150, 300),
    any: between(0, 10),
    finalize: between(20, 100),
    handshake: between(100, 300),
    start: between(10, 60),
    timeout: between(2, 6),
    'give-up': between(3, 12),
    crash: between(0, 3),
    write: between(5, 40),
    wipe: fc.constantFrom(0, 0, 1),
  });
}

function schedules(): fc.Arbitrary<Schedule> {
  return fc.record({
    weights: weights(),
    choices: fc.array(fc.nat(), { minLength: CHOICES, maxLength: CHOICES }),
  });
}

/** One upgrade behind each voter, which leads at first because its log is the longest. */
export function upgradeTrials(lineup: Lineup, seed: number): [name: string, trial: LiveTrial][] {
  const ensemble = majorityEnsemble(lineup.servers.length);
  const { voters } = ensemble;
  return fc.sample(schedules(), { seed, numRuns: voters.length, unbiased: true }).map((schedule, at) => {
    const disks = voters.map((id) => makeDisk(makeZxid(1, id === voters[at] ? 2 : 1)));
    return [`upgrade behind leader ${voters[at]}`, trialOf(lineup, ensemble, disks, 'established', schedule)];
  });
}

/** As many as are asked for, of any size unless one is given. */
export function* randomTrials(
  lineup: Lineup,
  until: Until,
  seed: number,
  onlySize?: number,
): Generator<LiveTrial, never> {
  const trials = ensembles(onlySize).chain((ensemble) => {
    const size = serverIds(ensemble).length;
    return fc
      .tuple(fc.array(disks, { minLength: size, maxLength: size }), schedules())
      .map(([disks, schedule]) => trialOf(lineupOfSize(lineup, size), ensemble, disks, until, schedule));
  });
  const [seeds] = fc.sample(fc.infiniteStream(fc.integer()), { seed, numRuns: 1, unbiased: true });
  for (;;) yield* fc.sample(trials, { seed: seeds.next().value, numRuns: 1, unbiased: true });
}

/** Its next step is chosen only once the real leader has made its own choices. */
function trialOf(
  lineup: Lineup,
  ensemble: Ensemble,
  disks: readonly Disk[],
  until: Until,
  schedule: Schedule,
): LiveTrial {
  const { conditions } = startOf(ensemble, disks, until);
  return {
    lineup,
    setup: makeSetup({ ...conditions, ...(lineup.next && { upgrade: {} }) }, rulesOfLineup(lineup)),
    disks,
    actions: [],
    async play(player, most) {
      if (lineup.next) return playUpgrade(player, schedule);
      for (const { action } of chosenMoves(schedule, player.walk)) {
        if (player.agreed >= Math.min(most, disks.length * STEPS_PER_SERVER)) return;
        await player.take(action);
      }
    },
  };
}

/** Its first servers, or with more of the first. */
function lineupOfSize(lineup: Lineup, length: number): Lineup {
  return { ...lineup, servers: Array.from({ length }, (_, at) => lineup.servers[at] ?? lineup.servers[0]) };
}
