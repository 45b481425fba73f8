import { configText } from '../../features/config/config-text.js';
import { inspectConfig } from '../../features/config/inspect-config.js';
import { describeWarning, quoted } from '../../features/config/zoo-cfg/warning.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { fileList, withFileList } from '../file-list.js';
import { JSON_FLAG, valued } from '../flags.js';
import { printAnswer, warn } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    withFileList(
      yargs,
      "One for each server: a zoo.cfg, - for stdin, or the value of a container's ZOO_SERVERS",
    )
      .option('myid', valued('Whose each file is, as a list of ids in the same order'))
      .option('json', JSON_FLAG),

  async run({ files, myid, json }) {
    const report = await inspectConfig(fileList(files), {
      myIds: myid === undefined ? undefined : parseIds(myid),
    });
    printAnswer(json, report, () => configText(report));
    for (const warning of report.warnings) warn(describeWarning(warning));
    return report.disagreements.length > 0 ? EXIT.finding : EXIT.ok;
  },
});

function parseIds(flag: string | string[]): number[] {
  return [flag]
    .flat()
    .flatMap((list) => list.split(','))
    .map((id) => {
      if (/^\s*-?\d+\s*$/.test(id) && Number.isSafeInteger(Number(id))) return Number(id);
      throw new InputError(`--myid: ${quoted(id)} is not a server id`);
    });
}
