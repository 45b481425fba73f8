import { join } from 'node:path';
import { isFinal } from '../../features/sweep/answer.js';
import { AnswerStore } from '../../features/sweep/answer-store.js';
import { driftOf, isOpen, unpinnedFailures } from '../../features/sweep/drift.js';
import { localRunner } from '../../features/sweep/local-runner.js';
import { redisRunner } from '../../features/sweep/redis/redis-runner.js';
import { readResult } from '../../features/sweep/result.js';
import { type SweepOptions, sweep } from '../../features/sweep/sweep.js';
import { preparePlan } from '../../features/sweep/sweep-plan.js';
import { renderSweep, renderSweepMarkdown } from '../../features/sweep/sweep-text.js';
import { makeFolder } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, outFolderFlag, single, toggle, valued } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, save } from '../out.js';
import { ERASE_LINE, jsonText, printAnswer, warn } from '../output.js';
import { CAPACITY_FLAGS, capacityOf, QUEUE_FLAG } from '../sweep-flags.js';

export default defineCommand({
  flags: (yargs) =>
    yargs.positional('plan', { type: 'string', demandOption: true, describe: 'A plan, as JSON' }).options({
      expect: valued('A stored result: exit 1 only if this one differs from it'),
      'ignore-known': toggle('Give every job --ignore-known'),
      format: { ...valued('How to write the tables', 'text'), choices: ['text', 'markdown'] },
      json: { ...JSON_FLAG, conflicts: 'format' },
      out: outFolderFlag('sweep.json and sweep.md'),
      cache: valued('Keep finished jobs in this folder for good', 'PLAN.progress, until the sweep ends'),
      ...CAPACITY_FLAGS,
      redis: {
        ...valued('Send the jobs to workers through this redis:// URL'),
        conflicts: Object.keys(CAPACITY_FLAGS),
      },
      queue: { ...QUEUE_FLAG, implies: 'redis' },
    }),

  async run(flags) {
    const [file, format, out, cache, url, queue] = (
      ['expect', 'format', 'out', 'cache', 'redis', 'queue'] as const
    ).map((flag) => single(flag, flags[flag]));
    if (!flags.plan) throw new InputError('the plan must be a file, since its paths lead from its folder');
    const runner = url ? redisRunner({ url, queue }, warn) : localRunner(capacityOf(flags));
    const expected = file === undefined ? undefined : await readResult(file);
    if (expected?.jobs.some(isOpen)) warn(`${file} has jobs that did not finish, so it pins little of them`);
    const prepared = await preparePlan(flags.plan, flags.ignoreKnown, warn);
    await outFolder(out);
    if (cache) await makeFolder(cache);

    const store = new AnswerStore(cache ?? `${flags.plan}.progress`, warn);
    const result = await longRun(({ signal }) =>
      sweep(prepared, { runner, store, signal, warn, onProgress }),
    );
    let isSaved = true;
    if (result.jobs.some(({ stoppedBy }) => stoppedBy === 'interrupt'))
      warn(
        `the sweep is unfinished${out ? `, so ${out} is left as it was` : ''}; the same command resumes it`,
      );
    else if (out)
      isSaved =
        (await save(join(out, 'sweep.json'), jsonText(result))) &&
        (await save(join(out, 'sweep.md'), renderSweepMarkdown(result)));
    if (!cache && isSaved && result.jobs.every(isFinal)) await store.remove();

    const comparison = file && expected ? { file, drift: driftOf(expected, result) } : undefined;
    for (const name of expected ? unpinnedFailures(expected, result) : [])
      warn(`${name} fails, which is no drift because ${file} does not know it; store a new result to pin it`);
    const render = format === 'markdown' ? renderSweepMarkdown : renderSweep;
    printAnswer(flags.json, { ...result, drift: comparison?.drift }, () => render(result, comparison));
    if (comparison ? comparison.drift.length > 0 : result.jobs.some((job) => job.result === 'failed'))
      return EXIT.finding;
    return result.jobs.some(isOpen) ? EXIT.noAnswer : EXIT.ok;
  },
});

const onProgress: SweepOptions['onProgress'] = ({ done, reused, total }) => {
  const { stderr } = process;
  if (done === reused && reused > 0) stderr.write(`${reused} of ${total} jobs were finished before\n`);
  if (stderr.isTTY) stderr.write(`${ERASE_LINE}${done} of ${total} jobs done`);
};
