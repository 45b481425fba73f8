import { join } from 'node:path';
import { bugsText, overallOf } from '../../analysis/bugs/bugs-text.js';
import { checkBugs } from '../../analysis/bugs/check-bugs.js';
import { writeWhole } from '../../inputs/files.js';
import { single } from '../check-flags.js';
import { defineCommand, EXIT } from '../command.js';
import { longRun } from '../long-run.js';
import { jsonText, print, printJson } from '../output.js';

const EXITS = { 'as-reported': EXIT.ok, wrong: EXIT.finding, incomplete: EXIT.noAnswer } as const;

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('issues', { type: 'string', array: true, describe: 'Only these, such as 1419' })
      .option('out', {
        type: 'string',
        requiresArg: true,
        describe: 'Also write each ZOOKEEPER-N.trace.json into this folder',
      })
      .option('json', { type: 'boolean', describe: 'Print one JSON document' }),

  async run({ issues, out, json }) {
    const folder = single('out', out);
    const results = await longRun((options) => checkBugs(issues, options));
    for (const { issue, trace } of results) {
      if (folder && trace) await writeWhole(join(folder, `ZOOKEEPER-${issue}.trace.json`), jsonText(trace));
    }
    const document = { format: 'flecheck-bugs', version: 1, bugs: results.map(({ trace, ...bug }) => bug) };
    if (json) printJson(document);
    else print(bugsText(results));
    return EXITS[overallOf(results)];
  },
});
