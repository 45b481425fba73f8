import { nameOf } from '../../../spec/bugs/bugs.js';
import { bugsText, overallOf } from '../../features/bugs/bugs-text.js';
import { checkCatalogue, type EntryResult } from '../../features/bugs/check-bugs.js';
import { defineCommand, EXIT_OF } from '../command.js';
import { JSON_FLAG, outFolderFlag } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { printAnswer } from '../output.js';

const withoutTrace = ({ trace: _trace, ...result }: EntryResult) => result;

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('issues', {
        type: 'string',
        array: true,
        describe: 'Only these, such as 1419 or trunc-loss',
      })
      .option('out', outFolderFlag('each ZOOKEEPER-N.trace.json or NAME.trace.json'))
      .option('json', JSON_FLAG),

  async run({ issues, out, json }) {
    const folder = await outFolder(out);
    const { bugs, findings } = await longRun((options) => checkCatalogue(issues, options));
    const results = [...bugs, ...findings];
    await writeDocuments(
      folder,
      results.map((result) => [`${nameOf(result)}.trace`, result.trace]),
    );
    const document = {
      format: 'flecheck-bugs',
      version: 1,
      bugs: bugs.map(withoutTrace),
      findings: findings.map(withoutTrace),
    };
    printAnswer(json, document, () => bugsText(results));
    return EXIT_OF[overallOf(results)];
  },
});
