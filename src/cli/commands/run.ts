import { runScenario } from '../../analysis/run/run-scenario.js';
import { runText } from '../../analysis/run/run-text.js';
import { writeWhole } from '../../inputs/files.js';
import { readScenario } from '../../inputs/scenario/parse-scenario.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { jsonText, print, printJson } from '../output.js';

const EXITS = { passed: EXIT.ok, failed: EXIT.finding, incomplete: EXIT.noAnswer } as const;

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('scenario', {
        type: 'string',
        demandOption: true,
        describe: 'A scenario file, or - for stdin',
      })
      // Without this, yargs turns a lone `-` into an empty string.
      .nargs('scenario', 1)
      .option('rules', {
        type: 'string',
        requiresArg: true,
        describe: "A release or a rules file, in place of the scenario's own rules line",
      })
      .option('out', { type: 'string', requiresArg: true, describe: 'Also write the trace to this file' })
      .option('json', { type: 'boolean', describe: 'Print one JSON document' }),

  async run({ scenario, rules, out, json }) {
    for (const [flag, value] of Object.entries({ rules, out })) {
      if (Array.isArray(value) || value === '') throw new InputError(`--${flag}: give one value`);
    }
    const run = await runScenario(await readScenario(scenario), { rules });
    if (out) await writeWhole(out, jsonText(run.trace));
    if (json) printJson(run);
    else print(runText(run));
    return EXITS[run.verdict];
  },
});
