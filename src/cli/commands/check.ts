import { join } from 'node:path';
import { check } from '../../analysis/check/check.js';
import type { Job } from '../../analysis/check/job.js';
import { makeFolder, writeWhole } from '../../inputs/files.js';
import { renderReport, resultOf, stopText } from '../../trace/report-text.js';
import { jobOf, single, withJobFlags } from '../check-flags.js';
import { defineCommand, EXIT } from '../command.js';
import { longRun } from '../long-run.js';
import { jsonText, print, printJson, warn } from '../output.js';

const EXITS = { passed: EXIT.ok, failed: EXIT.finding, incomplete: EXIT.noAnswer } as const;

const ADVISE_AFTER_MS = 5000;
const LONG_JOB =
  'recovers is checked from every order of the zxids in turn, which for five voters takes hours; ' +
  'add --skip recovers, or give one order with --zxids';

function isVeryLong({ servers = 0, ensemble, zxids = 'all', until, properties, skip }: Job): boolean {
  const checksRecovery =
    until !== 'elected' && (properties?.includes('recovers') ?? true) && !skip?.includes('recovers');
  const voters = ensemble?.voters.length ?? servers;
  return checksRecovery && zxids === 'all' && voters >= 5;
}

export default defineCommand({
  flags: (yargs) =>
    withJobFlags(yargs).options({
      rules: {
        type: 'string',
        requiresArg: true,
        describe: 'A release or a rules file',
        defaultDescription: '3.9',
      },
      'stop-at-violation': { type: 'boolean', describe: 'End the search at the first violation' },
      outcomes: { type: 'boolean', describe: 'Print every reachable outcome instead of the report' },
      out: {
        type: 'string',
        requiresArg: true,
        describe: 'Also write report.json and each trace into this folder',
      },
      json: { type: 'boolean', describe: 'Print one JSON document' },
    }),

  async run(flags) {
    const { outcomes, stopAtViolation, json } = flags;
    const job = { ...(await jobOf(flags)), rules: single('rules', flags.rules), outcomes, stopAtViolation };
    const out = single('out', flags.out);
    // A folder that cannot be made should not cost the user a long search.
    if (out) await makeFolder(out);
    const advice = setTimeout(() => isVeryLong(job) && warn(LONG_JOB), ADVISE_AFTER_MS);
    const report = await longRun((options) => check(job, options)).finally(() => clearTimeout(advice));
    for (const warning of report.warnings) warn(warning);

    if (out) {
      await writeWhole(join(out, 'report.json'), jsonText(report));
      for (const { name, trace } of report.properties)
        if (trace) await writeWhole(join(out, `${name}.trace.json`), jsonText(trace));
    }
    if (json) printJson(report);
    else if (report.outcomes) print(report.outcomes.join('\n'));
    else print(renderReport(report, { out, showsTrace: true, color: process.stdout.hasColors?.() }));

    if (outcomes && !json) {
      if (report.stoppedBy) warn(`there may be more outcomes: the search ${stopText(report.stoppedBy)}`);
      for (const { name, verdict, fails } of report.properties) if (fails) warn(`${name} is ${verdict}`);
    }
    return EXITS[resultOf(report)];
  },
});
