import { bugsText, overallOf } from '../../features/bugs/bugs-text.js';
import { checkBugs } from '../../features/bugs/check-bugs.js';
import { defineCommand, EXIT_OF } from '../command.js';
import { JSON_FLAG, outFolderFlag } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('issues', { type: 'string', array: true, describe: 'Only these, such as 1419' })
      .option('out', outFolderFlag('each ZOOKEEPER-N.trace.json'))
      .option('json', JSON_FLAG),

  async run({ issues, out, json }) {
    const folder = await outFolder(out);
    const results = await longRun((options) => checkBugs(issues, options));
    await writeDocuments(
      folder,
      results.map(({ issue, trace }) => [`ZOOKEEPER-${issue}.trace`, trace]),
    );
    const document = { format: 'flecheck-bugs', version: 1, bugs: results.map(({ trace, ...bug }) => bug) };
    printAnswer(json, document, () => bugsText(results));
    return EXIT_OF[overallOf(results)];
  },
});
