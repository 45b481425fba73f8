import { DEFAULT_MAX_LAG, DEFAULT_TIMEOUT, inspectStatus } from '../../features/status/inspect-status.js';
import { statusText } from '../../features/status/status-text.js';
import { defineCommand, EXIT } from '../command.js';
import { fileList, withFileList } from '../file-list.js';
import { JSON_FLAG, single, singleNumber, valued } from '../flags.js';
import { myIdsIn } from '../my-ids.js';
import { printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    withFileList(
      yargs,
      "Answers to srvr, stat or mntr, as text or the admin server's JSON; - for stdin; or data directories",
    ).options({
      connect: valued('Ask these servers: HOST:PORT,HOST:PORT,… with their client ports'),
      timeout: valued('Seconds to wait for each answer', `${DEFAULT_TIMEOUT}`),
      config: valued("The ensemble's zoo.cfg, for its real quorums"),
      servers: valued('Without --config: the number of voters, with majority quorums'),
      myid: valued('The id of each server that answered or is asked, in the same order'),
      'max-lag': valued('How many writes a server may be behind', `${DEFAULT_MAX_LAG}`),
      json: JSON_FLAG,
    }),

  async run(flags) {
    const connect = [flags.connect ?? []].flat().flatMap((list) => list.trim().split(/\s*,\s*|\s+/));
    const named = connect.length === 0 || flags.files?.length;
    const report = await inspectStatus(named ? fileList(flags.files) : [], {
      connect,
      timeout: singleNumber('timeout', flags.timeout),
      config: single('config', flags.config),
      servers: singleNumber('servers', flags.servers),
      myIds: myIdsIn(flags.myid),
      maxLag: singleNumber('max-lag', flags.maxLag),
    });
    printAnswer(flags.json, report, () => statusText(report));
    return report.healthy ? EXIT.ok : EXIT.finding;
  },
});
