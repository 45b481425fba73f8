import { type Conformance, conform, DEFAULT_SEED, DEFAULT_STEPS } from '../../features/conform/conform.js';
import { conformText } from '../../features/conform/conform-text.js';
import { conformLive, DEFAULT_LIVE_STEPS, LIVE_DEPTHS } from '../../features/live/conform/conform-live.js';
import { liveConformText } from '../../features/live/conform/conform-text.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT, type ExitCode } from '../command.js';
import { JSON_FLAG, outFileFlag, single, singleNumber, singleWord, valued } from '../flags.js';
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

export default defineCommand({
  flags: (yargs) =>
    withLiveFlags(yargs)
      .option('jar', valued('A ZooKeeper jar, or the folder of an unpacked release or a build'))
      .options(MIXED_JAR_FLAGS)
      .option('rules', valued('A release or a rules file', "the jar's release"))
      .option('server-rules', valued('With --live, the same for each server, in id order'))
      .option('next-rules', valued('With --live, the same for --next-jar'))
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
    const [jar, rules] = [single('jar', flags.jar), single('rules', flags.rules)];
    const [steps, seed] = [singleNumber('steps', flags.steps), singleNumber('seed', flags.seed)];
    const [live, until] = [mixedLiveOptions(flags), singleWord('until', flags.until, LIVE_DEPTHS)];
    requireLiveFor(flags, ['until', 'server-rules', 'next-rules']);
    const out = await outFile(flags.out, [jar, rules, ...inputsOf(live)]);
    const finish = async (result: Conformance, textOf: (traceFile?: string) => string): Promise<ExitCode> => {
      const [mismatch] = result.mismatches;
      const isSaved = mismatch && out && (await save(out, jsonText(mismatch.trace)));
      printAnswer(flags.json, result, () => textOf(isSaved ? out : undefined));
      return mismatch ? EXIT.finding : EXIT.ok;
    };
    if (!live) {
      if (jar === undefined) throw new InputError('conform needs --jar, the build of ZooKeeper to test');
      const result = await conform({ jar, rules, steps, seed });
      return finish(result, (traceFile) => conformText(result, jar, traceFile));
    }
    const result = await liveRun(live, (options) => conformLive({ ...options, steps, seed, until }));
    return result ? finish(result, (traceFile) => liveConformText(result, live, traceFile)) : EXIT.noAnswer;
  },
});
