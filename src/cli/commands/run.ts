import { liveRunText } from '../../features/live/live-text.js';
import { runScenarioLive } from '../../features/live/run-live.js';
import { readScenario } from '../../features/scenario/read/parse-scenario.js';
import { runScenario, type ScenarioRun } from '../../features/scenario/run-scenario.js';
import { runText } from '../../features/scenario/run-text.js';
import { defineCommand, EXIT, EXIT_OF, type ExitCode } from '../command.js';
import { withFile } from '../file-list.js';
import { JSON_FLAG, outFileFlag, valued } from '../flags.js';
import {
  inputsOf,
  liveRun,
  MIXED_JAR_FLAGS,
  mixedLiveOptions,
  requireLiveFor,
  withLiveFlags,
} from '../live-flags.js';
import { outFile, save } from '../out.js';
import { jsonText, printAnswer } from '../output.js';
import { rulesFlagsOver, rulesOf } from '../rules-flags.js';

export default defineCommand({
  flags: (yargs) =>
    withLiveFlags(
      withFile(yargs, 'scenario', 'A scenario file')
        .options(rulesFlagsOver('scenario'))
        .option(
          'jar',
          valued('With --live, a ZooKeeper jar, or the folder of an unpacked release or a build'),
        ),
    )
      .options(MIXED_JAR_FLAGS)
      .option('out', outFileFlag('the trace'))
      .option('json', JSON_FLAG),

  async run({ scenario, json, ...flags }) {
    const [rules, live] = [rulesOf(flags), mixedLiveOptions(flags)];
    requireLiveFor(flags, ['jar']);
    const out = await outFile(flags.out, [scenario, ...inputsOf(live ?? rules)]);
    const source = await readScenario(scenario);
    const finish = async <Run extends ScenarioRun>(
      run: Run,
      textOf: (run: Run) => string,
    ): Promise<ExitCode> => {
      if (out) await save(out, jsonText(run.trace));
      printAnswer(json, run, () => textOf(run));
      return EXIT_OF[run.verdict];
    };
    if (!live) return finish(await runScenario(source, rules), runText);
    const run = await liveRun(live, (options) => runScenarioLive(source, options));
    return run ? finish(run, liveRunText) : EXIT.noAnswer;
  },
});
