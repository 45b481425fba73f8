import { conform, DEFAULT_SEED, DEFAULT_STEPS } from '../../features/conform/conform.js';
import { conformText } from '../../features/conform/conform-text.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, outFileFlag, single, singleNumber, valued } from '../flags.js';
import { outFile, save } from '../out.js';
import { jsonText, printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .option('jar', {
        ...valued('A ZooKeeper jar, or the folder of an unpacked release or a build'),
        demandOption: true,
      })
      .option('rules', valued('A release or a rules file', "the jar's release"))
      .option('steps', valued('Random steps to make, besides the exhaustive searches', `${DEFAULT_STEPS}`))
      .option('seed', valued('Chooses the random steps', `${DEFAULT_SEED}`))
      .option('out', outFileFlag("a mismatch's trace"))
      .option('json', JSON_FLAG),

  async run(flags) {
    const [jar = '', rules] = [single('jar', flags.jar), single('rules', flags.rules)];
    const [steps, seed] = [singleNumber('steps', flags.steps), singleNumber('seed', flags.seed)];
    const out = await outFile(flags.out, [jar, rules]);
    const result = await conform({ jar, rules, steps, seed });
    const [mismatch] = result.mismatches;
    const isSaved = mismatch && out && (await save(out, jsonText(mismatch.trace)));
    printAnswer(flags.json, result, () => conformText(result, jar, isSaved ? out : undefined));
    return mismatch ? EXIT.finding : EXIT.ok;
  },
});
