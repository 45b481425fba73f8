// The runs that `conform --live` takes through whole servers.
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { makeSetup, type Until } from '../../../../spec/cluster/setup.js';
import type { RuleSet } from '../../../../spec/releases/rule-set.js';
import { makeDisk } from '../../../../spec/server/disk.js';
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

const SCRIPTS = join(PACKAGE_ROOT, 'src/features/live/conform/scripts');
/** A run is long enough for several leaders, and short enough that its trace can be read. */
const STEPS_PER_SERVER = 70;
const CHOICES = 20_000;

export interface LiveTrial extends Run {
  /** Plays the run. A random one stops when it has taken `most` steps. */
  play(player: Player, most: number): Promise<void>;
}

/** They reach the branches that a random run seldom does. Null for one that these rules cannot take. */
export async function scriptedTrials(
  ruleSet: RuleSet,
  until: Until,
): Promise<[name: string, trial: LiveTrial | null][]> {
  const trialOf = async (path: string): Promise<LiveTrial> => {
    const scenario = parseScenario(await readScenario(path));
    const { trace } = await runParsed(scenario, { ruleSet, properties: [] });
    const { setup, transitions } = replayOnSpec(trace, ruleSet);
    return {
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
        await trialOf(path).catch((error) => (error instanceof InputError ? null : Promise.reject(error))),
      ],
    ),
  );
}

const WEIGHTED: Ensemble = {
  ...majorityEnsemble(3),
  groups: [{ id: 1, members: [1, 2, 3].map((id) => ({ id, weight: id })) }],
};
const ensembles: fc.Arbitrary<Ensemble> = fc.oneof(
  { weight: 5, arbitrary: fc.constant(majorityEnsemble(3)) },
  { weight: 1, arbitrary: fc.constant({ voters: [1, 2, 3], observers: [4] }) },
  { weight: 1, arbitrary: fc.constant({ voters: [2, 3, 4], observers: [1] }) },
  { weight: 1, arbitrary: fc.constant(WEIGHTED) },
  { weight: 1, arbitrary: fc.constant(majorityEnsemble(5)) },
);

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

/** As many as are asked for. The next step of each is chosen only once the real leader has made its own choices. */
export function* randomTrials(ruleSet: RuleSet, until: Until, seed: number): Generator<LiveTrial, never> {
  const trials = ensembles.chain((ensemble) => {
    const size = serverIds(ensemble).length;
    const schedule = fc.record({
      weights: weights(),
      choices: fc.array(fc.nat(), { minLength: CHOICES, maxLength: CHOICES }),
    });
    return fc
      .tuple(fc.array(disks, { minLength: size, maxLength: size }), schedule)
      .map(([disks, schedule]) => ({
        setup: makeSetup(startOf(ensemble, disks, until).conditions, ruleSet),
        disks,
        actions: [],
        async play(player: Player, most: number): Promise<void> {
          for (const { action } of chosenMoves(schedule, player.walk)) {
            if (player.agreed >= Math.min(most, size * STEPS_PER_SERVER)) return;
            await player.take(action);
          }
        },
      }));
  });
  const [seeds] = fc.sample(fc.infiniteStream(fc.integer()), { seed, numRuns: 1, unbiased: true });
  for (;;) yield* fc.sample(trials, { seed: seeds.next().value, numRuns: 1, unbiased: true });
}
