import { type Conformance, conform, DEFAULT_SEED, DEFAULT_STEPS } from '../../features/conform/conform.js';
import { conformText } from '../../features/conform/conform-text.js';
import { conformLive, DEFAULT_LIVE_STEPS, LIVE_DEPTHS } from '../../features/live/conform/conform-live.js';
import { liveConformText } from '../../features/live/conform/conform-text.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT, type ExitCode } from '../command.js';
import { JSON_FLAG, outFileFlag, single, singleNumber, singleWord, valued } from '../flags.js';
import { liveOptions, liveRun, withLiveFlags } from '../live-flags.js';
import { outFile, save } from '../out.js';
import { jsonText, printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    withLiveFlags(yargs)
      .option('jar', {
        ...valued('A ZooKeeper jar, or the folder of an unpacked release or a build'),
        demandOption: true,
      })
      .option('rules', valued('A release or a rules file', "the jar's release"))
      .option(
        'steps',
        valued(
          'Random steps to make, besides the searches or scripted runs',
          `${DEFAULT_STEPS}, or ${DEFAULT_LIVE_STEPS} with --live`,
        ),
      )
      .option('until', valued('With --live, the depth: established or replicated', 'established'))
      .option('seed', valued('Chooses the random steps', `${DEFAULT_SEED}`))
      .option('out', outFileFlag("a mismatch's trace"))
      .option('json', JSON_FLAG),

  async run(flags) {
    const [jar = '', rules] = [single('jar', flags.jar), single('rules', flags.rules)];
    const [steps, seed] = [singleNumber('steps', flags.steps), singleNumber('seed', flags.seed)];
    const [live, until] = [liveOptions(flags), singleWord('until', flags.until, LIVE_DEPTHS)];
    if (!live && flags.until !== undefined) throw new InputError('--until needs --live');
    const out = await outFile(flags.out, [jar, rules]);
    const finish = async <Result extends Conformance>(
      result: Result,
      textOf: (result: Result, jar: string, traceFile?: string) => string,
    ): Promise<ExitCode> => {
      const [mismatch] = result.mismatches;
      const isSaved = mismatch && out && (await save(out, jsonText(mismatch.trace)));
      printAnswer(flags.json, result, () => textOf(result, jar, isSaved ? out : undefined));
      return mismatch ? EXIT.finding : EXIT.ok;
    };
    if (!live) return finish(await conform({ jar, rules, steps, seed }), conformText);
    const result = await liveRun(live, (options) => conformLive({ ...options, steps, seed, until }));
    return result ? finish(result, liveConformText) : EXIT.noAnswer;
  },
});
