import type { Diff } from '../../documents/diff-schema.js';
import { mixedTracesOf } from '../../documents/document.js';
import type { Trace } from '../../documents/trace-schema.js';
import { hasOneStart } from '../../ensemble/job/job.js';
import { startThreadsFor } from '../../features/check/thread-pool.js';
import { diff } from '../../features/diff/diff.js';
import { renderDiff, resultOfDiff } from '../../features/diff/text/diff-text.js';
import { InputError } from '../../text/input-error.js';
import { JOB_FLAGS, jobOf, withDefaultWrites, withJobFlags } from '../check-flags.js';
import { defineCommand, EXIT_OF } from '../command.js';
import { JSON_FLAG, outFolderFlag, singleWord, toggle, valued } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { jsonText, print, printLines, warn } from '../output.js';
import { RULES_FLAGS, rulesOf } from '../rules-flags.js';

const SIDE = { type: 'string', demandOption: true } as const;

export default defineCommand({
  flags: (yargs) =>
    withJobFlags(yargs)
      .positional('left', { ...SIDE, describe: 'The rules before: a release or a rules file' })
      .positional('right', { ...SIDE, describe: 'The rules after' })
      .options({
        'give-ups': { ...JOB_FLAGS['give-ups'], defaultDescription: '1' },
        'exact-bounds': toggle('Do not widen the bounds that are left open'),
        thorough: toggle(
          'Go on to check both sides in a ladder of configurations, and mixed, for up to 600 s',
        ),
        format: valued('text, or markdown for a pull request', 'text'),
        outcomes: toggle('Print only the outcomes that vanish (-) and appear (+)'),
        out: outFolderFlag('diff.json, the two runs and each changed cause'),
        json: JSON_FLAG,
        // Taken only to be refused with the name of the command that has them.
        'server-rules': { ...RULES_FLAGS['server-rules'], hidden: true },
        'next-rules': { ...RULES_FLAGS['next-rules'], hidden: true },
      }),

  async run(flags) {
    const { left, right, outcomes, json } = flags;
    const format = singleWord('format', flags.format, ['text', 'markdown']);
    if (flags.format !== undefined && (json || outcomes))
      throw new InputError(`give --format or --${json ? 'json' : 'outcomes'}, not both`);
    const job = {
      ...withDefaultWrites(await jobOf(flags)),
      ...rulesOf(flags),
      outcomes,
      exactBounds: flags.exactBounds,
      thorough: flags.thorough,
    };
    const out = await outFolder(flags.out);
    if (!hasOneStart(job) && job.giveUps !== 0 && job.until !== 'elected') startThreadsFor(job);
    const result = await longRun((options) => diff(left, right, job, options));
    for (const warning of new Set([...result.left.warnings, ...result.right.warnings])) warn(warning);

    const files = { diff: result, 'left.trace': result.trace, 'right.trace': result.rightTrace };
    await writeDocuments(out, [
      ...Object.entries(files),
      ...changedCauseFiles(result),
      ...ladderFiles(result),
      ...mixedTracesOf(result).map(
        ({ name, trace }) => [`${name.replaceAll('/', '.')}.trace`, trace] as const,
      ),
    ]);
    if (json) print(jsonText(result));
    else if (outcomes) printOutcomes(result);
    else print(renderDiff(result, format));
    return EXIT_OF[resultOfDiff(result)];
  },
});

/** The trace of each cause that appears or goes, from the side that has it. */
function changedCauseFiles({ causes = [], left, right }: Diff): [string, Trace | undefined][] {
  return causes.map(({ property, name, change }) => {
    const [side, report] = change === 'appears' ? ['right', right] : ['left', left];
    const own = report.properties.find((result) => result.name === property)?.causes;
    return [`${side}.${property}.${name}.trace`, own?.find((cause) => cause.name === name)?.trace];
  });
}

/** The same for the ladder, from the first configuration that has each cause. */
function ladderFiles({ ladder = [] }: Diff): [string, Trace | undefined][] {
  const causes = ladder.flatMap((rung) => rung.causes).filter(({ trace }) => trace);
  const files = causes.map(({ property, name, change, trace }): [string, Trace | undefined] => [
    `ladder.${change === 'goes' || change === 'left' ? 'left' : 'right'}.${property}.${name}.trace`,
    trace,
  ]);
  return [...new Map(files.reverse())];
}

function printOutcomes({ onlyLeft, onlyRight, notes, unreachedRules }: Diff): void {
  const lines = [...onlyLeft.map((outcome) => `- ${outcome}`), ...onlyRight.map((outcome) => `+ ${outcome}`)];
  printLines(lines);
  for (const note of notes) warn(note);
  for (const { rule, needs } of unreachedRules) warn(`${rule} was never reached: it needs ${needs}`);
}
