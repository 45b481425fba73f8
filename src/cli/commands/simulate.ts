import { traceFilesOf } from '../../features/check/text/causes-text.js';
import { simulate } from '../../features/simulate/simulate.js';
import { DEFAULTS, type SimulationOptions } from '../../features/simulate/simulation.js';
import { renderSimulation } from '../../features/simulate/simulation-text.js';
import { JOB_FLAGS, jobOf } from '../check-flags.js';
import { defineCommand, EXIT } from '../command.js';
import { outFolderFlag, singleNumber, VERBOSE_FLAG, valued } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { ERASE_LINE, printAnswer, warn } from '../output.js';
import { RULES_FLAGS, rulesOf } from '../rules-flags.js';

const {
  reductions,
  without,
  schedules,
  'max-states': states,
  'max-memory': memory,
  workers,
  ...SHARED
} = JOB_FLAGS;

const FLAGS = {
  ...SHARED,
  servers: { ...SHARED.servers, defaultDescription: `${DEFAULTS.servers}` },
  crashes: { ...SHARED.crashes, defaultDescription: `${DEFAULTS.crashes}` },
  'give-ups': { ...SHARED['give-ups'], defaultDescription: `${DEFAULTS.giveUps}` },
  writes: { ...SHARED.writes, defaultDescription: `${DEFAULTS.writes}` },
  ...RULES_FLAGS,
  seed: valued('The same seed gives the same runs', `${DEFAULTS.seed}`),
  runs: valued('How many runs to make', `${DEFAULTS.runs}, or all that fit into --max-seconds`),
  out: outFolderFlag('simulation.json and each trace'),
  verbose: VERBOSE_FLAG,
  json: { type: 'boolean', describe: 'Print one JSON document' },
} as const;

export default defineCommand({
  flags: (yargs) => yargs.options(FLAGS),

  async run(flags) {
    const [seed, runs] = (['seed', 'runs'] as const).map((flag) => singleNumber(flag, flags[flag]));
    const job = { ...(await jobOf(flags)), ...rulesOf(flags), seed, runs };
    const folder = await outFolder(flags.out);
    const simulation = await longRun(({ signal }) => simulate(job, { signal, onProgress }));
    for (const warning of simulation.warnings) warn(warning);

    const traces = simulation.properties.flatMap(traceFilesOf);
    const out = await writeDocuments(folder, [['simulation', simulation], ...traces]);
    printAnswer(flags.json, simulation, () =>
      renderSimulation(simulation, { out, verbose: flags.verbose, color: process.stdout.hasColors?.() }),
    );
    if (simulation.properties.some(({ fails }) => fails)) return EXIT.finding;
    return simulation.stoppedBy ? EXIT.noAnswer : EXIT.ok;
  },
});

const onProgress: SimulationOptions['onProgress'] = ({ runs, steps, seconds }) => {
  if (process.stderr.isTTY && seconds >= 1)
    process.stderr.write(
      `${ERASE_LINE}${runs} runs, ${steps.toLocaleString('en')} steps, ${Math.round(seconds)} s`,
    );
};
