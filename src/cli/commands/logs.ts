import { explainLogs } from '../../analysis/logs/explain-logs.js';
import { renderLogsText } from '../../analysis/logs/report-text.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { print, printJson, warn } from '../output.js';

const EXITS = { leader: EXIT.ok, 'no-leader': EXIT.finding, unknown: EXIT.noAnswer } as const;

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('files', {
        type: 'string',
        array: true,
        describe: 'Log files or folders, plain or gzipped; - for stdin; ID=FILE to say whose a file is',
      })
      // Only with the last of these does yargs keep a lone `-` in a list.
      .parserConfiguration({
        'dot-notation': false,
        'parse-positional-numbers': false,
        'unknown-options-as-args': true,
      })
      .option('config', {
        type: 'string',
        requiresArg: true,
        describe: "The ensemble's zoo.cfg [default: majorities of the voters that the logs name]",
      })
      .option('rules', {
        type: 'string',
        requiresArg: true,
        describe: 'A release or a rules file [default: the release that each log shows]',
      })
      .option('all', { type: 'boolean', describe: 'Tell every election, not only the last ten' })
      .option('json', { type: 'boolean', describe: 'Print one JSON document' }),

  async run({ files = [], config, rules, all, json }) {
    for (const [flag, value] of Object.entries({ config, rules })) {
      if (Array.isArray(value) || value === '') throw new InputError(`--${flag}: give one value`);
    }
    const stray = files.find((file) => /^-./.test(file));
    if (stray) throw new InputError(`Unknown argument: ${stray}`);
    const report = await explainLogs(files, { config, rules });
    for (const warning of report.warnings) warn(warning);
    if (json) printJson(report);
    else print(renderLogsText(report, { all }));
    return report.mismatches.length > 0 ? EXIT.finding : EXITS[report.status];
  },
});
