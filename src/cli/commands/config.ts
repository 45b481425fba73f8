import { configText } from '../../features/config/config-text.js';
import { inspectConfig } from '../../features/config/inspect-config.js';
import { describeWarning } from '../../features/config/zoo-cfg/warning.js';
import { defineCommand, EXIT } from '../command.js';
import { fileList, withFileList } from '../file-list.js';
import { JSON_FLAG, valued } from '../flags.js';
import { myIdsIn } from '../my-ids.js';
import { printAnswer, warn } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    withFileList(
      yargs,
      'A zoo.cfg or the value of ZOO_SERVERS for each server, a Compose file, a StatefulSet, or - for stdin',
    )
      .option('myid', valued('Whose each file is, as a list of ids in the same order'))
      .option('json', JSON_FLAG),

  async run({ files, myid, json }) {
    const report = await inspectConfig(fileList(files), { myIds: myIdsIn(myid) });
    printAnswer(json, report, () => configText(report));
    for (const warning of report.warnings) warn(describeWarning(warning));
    return report.disagreements.length + report.conflicts.length > 0 ? EXIT.finding : EXIT.ok;
  },
});
