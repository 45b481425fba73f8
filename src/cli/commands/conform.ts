import { conform, DEFAULT_SEED, DEFAULT_STEPS } from '../../conform/conform.js';
import { conformText } from '../../conform/conform-text.js';
import { writeWhole } from '../../inputs/files.js';
import { single } from '../check-flags.js';
import { defineCommand, EXIT } from '../command.js';
import { jsonText, print, printJson } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .option('jar', {
        type: 'string',
        requiresArg: true,
        demandOption: true,
        describe: 'A ZooKeeper jar, or the folder of an unpacked release or a build',
      })
      .option('rules', {
        type: 'string',
        requiresArg: true,
        describe: 'A release or a rules file',
        defaultDescription: "the jar's release",
      })
      .option('steps', {
        type: 'number',
        requiresArg: true,
        default: DEFAULT_STEPS,
        describe: 'Random steps to make, besides the exhaustive searches',
      })
      .option('seed', {
        type: 'number',
        requiresArg: true,
        default: DEFAULT_SEED,
        describe: 'Chooses the random steps',
      })
      .option('out', { type: 'string', requiresArg: true, describe: "Write a mismatch's trace to this file" })
      .option('json', { type: 'boolean', describe: 'Print one JSON document' }),

  async run(flags) {
    const [jar = '', rules, out] = (['jar', 'rules', 'out'] as const).map((flag) =>
      single(flag, flags[flag]),
    );
    const { steps, seed, json } = flags;
    const result = await conform({ jar, rules, steps, seed });
    const [mismatch] = result.mismatches;
    if (mismatch && out) await writeWhole(out, jsonText(mismatch.trace));
    if (json) printJson(result);
    else print(conformText(result, jar, out));
    return mismatch ? EXIT.finding : EXIT.ok;
  },
});
