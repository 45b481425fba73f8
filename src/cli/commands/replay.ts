import { readTrace } from '../../documents/read-document.js';
import { replayOnJar } from '../../features/conform/replay-on-jar.js';
import { liveReplayText } from '../../features/live/live-text.js';
import { replayLive } from '../../features/live/replay-live.js';
import { replay } from '../../features/replay/replay.js';
import { replayText } from '../../features/replay/replay-text.js';
import { defineCommand, EXIT } from '../command.js';
import { withFile } from '../file-list.js';
import { JSON_FLAG, single, valued } from '../flags.js';
import { liveRun, MIXED_JAR_FLAGS, mixedLiveOptions, withLiveFlags } from '../live-flags.js';
import { printAnswer } from '../output.js';
import { rulesFlagsOver, rulesOf } from '../rules-flags.js';

export default defineCommand({
  flags: (yargs) =>
    withLiveFlags(
      withFile(yargs, 'trace', 'A trace file')
        .options(rulesFlagsOver('trace'))
        .option(
          'jar',
          valued("Also run it on this ZooKeeper jar or folder, by default under that release's rules"),
        ),
    )
      .options(MIXED_JAR_FLAGS)
      .option('json', JSON_FLAG),

  async run(flags) {
    const [rules, jar, live] = [rulesOf(flags), single('jar', flags.jar), mixedLiveOptions(flags)];
    const trace = await readTrace(flags.trace);
    if (live) {
      const result = await liveRun(live, (options) => replayLive(trace, options));
      if (!result) return EXIT.noAnswer;
      printAnswer(flags.json, result, () => liveReplayText(result, trace));
      return result.replays ? EXIT.ok : EXIT.finding;
    }
    const result = await (jar === undefined ? replay(trace, rules) : replayOnJar(trace, { ...rules, jar }));
    printAnswer(flags.json, result, () => replayText(result, trace.kind));
    return result.replays ? EXIT.ok : EXIT.finding;
  },
});
