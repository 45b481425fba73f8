import { join } from 'node:path';
import { bugsText, overallOf } from '../../analysis/bugs/bugs-text.js';
import { type BugResult, checkBugs } from '../../analysis/bugs/check-bugs.js';
import { writeWhole } from '../../inputs/files.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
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
    if (Array.isArray(out) || out === '') throw new InputError('--out: give one value');
    const results = await checkBugs(issues, { onResult: process.stderr.isTTY ? showProgress : undefined });
    for (const { issue, trace } of results) {
      if (out && trace) await writeWhole(join(out, `ZOOKEEPER-${issue}.trace.json`), jsonText(trace));
    }
    const document = { format: 'flecheck-bugs', version: 1, bugs: results.map(({ trace, ...bug }) => bug) };
    if (json) printJson(document);
    else print(bugsText(results));
    return EXITS[overallOf(results)];
  },
});

function showProgress({ issue }: BugResult): void {
  process.stderr.write(`checked ZOOKEEPER-${issue}\n`);
}
