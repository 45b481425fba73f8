import { join } from 'node:path';
import { diff } from '../../analysis/diff/diff.js';
import { makeFolder, writeWhole } from '../../inputs/files.js';
import { InputError } from '../../text/input-error.js';
import type { Diff } from '../../trace/diff-schema.js';
import { findsChange, renderDiff } from '../../trace/diff-text.js';
import { JOB_FLAGS, jobOf, single, withJobFlags } from '../check-flags.js';
import { defineCommand, EXIT } from '../command.js';
import { longRun } from '../long-run.js';
import { jsonText, print, printJson, warn } from '../output.js';

const SIDE = { type: 'string', demandOption: true } as const;

export default defineCommand({
  flags: (yargs) =>
    withJobFlags(yargs)
      .positional('left', { ...SIDE, describe: 'The rules before: a release or a rules file' })
      .positional('right', { ...SIDE, describe: 'The rules after' })
      .options({
        'give-ups': { ...JOB_FLAGS['give-ups'], defaultDescription: '1' },
        format: {
          type: 'string',
          requiresArg: true,
          describe: 'text, or markdown for a pull request',
          defaultDescription: 'text',
        },
        outcomes: { type: 'boolean', describe: 'Print only the outcomes that vanish (-) and appear (+)' },
        out: {
          type: 'string',
          requiresArg: true,
          describe: 'Also write diff.json and the two runs into this folder',
        },
        json: { type: 'boolean', describe: 'Print one JSON document' },
      }),

  async run(flags) {
    const { left, right, outcomes, json } = flags;
    const format = single('format', flags.format)?.trim().toLowerCase() ?? 'text';
    if (format !== 'text' && format !== 'markdown')
      throw new InputError(`--format takes text or markdown, not "${format}"`);
    if (flags.format !== undefined && (json || outcomes))
      throw new InputError(`give --format or --${json ? 'json' : 'outcomes'}, not both`);
    const job = { ...(await jobOf(flags)), outcomes };
    const out = single('out', flags.out);
    if (out) await makeFolder(out);
    const result = await longRun((options) => diff(left, right, job, options));
    for (const warning of new Set([...result.left.warnings, ...result.right.warnings])) warn(warning);

    if (out) {
      const files = { diff: result, 'left.trace': result.trace, 'right.trace': result.rightTrace };
      for (const [name, document] of Object.entries(files))
        if (document) await writeWhole(join(out, `${name}.json`), jsonText(document));
    }
    if (json) printJson(result);
    else if (outcomes) printOutcomes(result);
    else print(renderDiff(result, format));
    if (findsChange(result)) return EXIT.finding;
    return result.same ? EXIT.ok : EXIT.noAnswer;
  },
});

function printOutcomes({ onlyLeft, onlyRight, notes, unreachedRules }: Diff): void {
  const lines = [...onlyLeft.map((outcome) => `- ${outcome}`), ...onlyRight.map((outcome) => `+ ${outcome}`)];
  if (lines.length > 0) print(lines.join('\n'));
  for (const note of notes) warn(note);
  for (const { rule, needs } of unreachedRules) warn(`${rule} was never reached: it needs ${needs}`);
}
