import { readScenario } from '../../features/scenario/read/parse-scenario.js';
import { runScenario } from '../../features/scenario/run-scenario.js';
import { runText } from '../../features/scenario/run-text.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, outFileFlag, single, valued } from '../flags.js';
import { outFile, save } from '../out.js';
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
      .option('rules', valued("A release or a rules file, in place of the scenario's own rules line"))
      .option('out', outFileFlag('the trace'))
      .option('json', JSON_FLAG),

  async run({ scenario, json, ...flags }) {
    const rules = single('rules', flags.rules);
    const out = await outFile(flags.out, [scenario, rules]);
    const run = await runScenario(await readScenario(scenario), { rules });
    if (out) await save(out, jsonText(run.trace));
    if (json) printJson(run);
    else print(runText(run));
    return EXITS[run.verdict];
  },
});
