import { explainLogs } from '../../features/logs/explain-logs.js';
import { renderLogsText } from '../../features/logs/report-text.js';
import type { LogsReport } from '../../features/logs/story/report.js';
import { defineCommand, EXIT, type ExitCode } from '../command.js';
import { fileList, withFileList } from '../file-list.js';
import { JSON_FLAG, single, toggle, valued } from '../flags.js';
import { printAnswer, warn } from '../output.js';

function exitOf({ status, mismatches, servers, findings }: LogsReport): ExitCode {
  const hasFailed = servers.some(({ state }) => state === 'failed');
  if (status === 'no-leader' || mismatches.length > 0 || hasFailed) return EXIT.finding;
  if (status === 'leader') return EXIT.ok;
  // Every healthy start logs refused connections, so they alone do not show an unhealthy ensemble.
  return findings.some(({ kind, ongoing }) => ongoing && kind !== 'connection-refused')
    ? EXIT.finding
    : EXIT.noAnswer;
}

export default defineCommand({
  flags: (yargs) =>
    withFileList(yargs, 'Log files or folders, plain or gzipped; - for stdin; ID=FILE to say whose one is')
      .option(
        'config',
        valued("The ensemble's zoo.cfg [default: majorities of the voters that the logs name]"),
      )
      .option('rules', valued('A release or a rules file [default: the release that each log shows]'))
      .option('all', toggle('Tell every election and error, not only the latest'))
      .option('json', JSON_FLAG),

  async run({ files, config, rules, all, json }) {
    const report = await explainLogs(fileList(files), {
      config: single('config', config),
      rules: single('rules', rules),
    });
    for (const warning of report.warnings) warn(warning);
    printAnswer(json, report, () => renderLogsText(report, { all }));
    return exitOf(report);
  },
});
