import { readScenario } from '../../features/scenario/read/parse-scenario.js';
import { runScenario } from '../../features/scenario/run-scenario.js';
import { runText } from '../../features/scenario/run-text.js';
import { defineCommand, EXIT_OF } from '../command.js';
import { withFile } from '../file-list.js';
import { JSON_FLAG, outFileFlag, single, valued } from '../flags.js';
import { outFile, save } from '../out.js';
import { jsonText, printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    withFile(yargs, 'scenario', 'A scenario file')
      .option('rules', valued("A release or a rules file, in place of the scenario's own rules line"))
      .option('out', outFileFlag('the trace'))
      .option('json', JSON_FLAG),

  async run({ scenario, json, ...flags }) {
    const rules = single('rules', flags.rules);
    const out = await outFile(flags.out, [scenario, rules]);
    const run = await runScenario(await readScenario(scenario), { rules });
    if (out) await save(out, jsonText(run.trace));
    printAnswer(json, run, () => runText(run));
    return EXIT_OF[run.verdict];
  },
});
