import { check } from '../../features/check/check.js';
import { traceFilesOf } from '../../features/check/text/causes-text.js';
import {
  isHollow,
  renderReport,
  resultOf,
  stopText,
  unconfirmedText,
} from '../../features/check/text/report-text.js';
import { jobOf, withDefaultWrites, withJobFlags } from '../check-flags.js';
import { defineCommand, EXIT_OF } from '../command.js';
import { JSON_FLAG, outFolderFlag, toggle, VERBOSE_FLAG } from '../flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { jsonText, print, printLines, warn } from '../output.js';
import { RULES_FLAGS, rulesOf } from '../rules-flags.js';

export default defineCommand({
  flags: (yargs) =>
    withJobFlags(yargs).options({
      ...RULES_FLAGS,
      'stop-at-violation': toggle('End the search at the first violation'),
      'first-safe': toggle(
        'With --rolling or --next-rules: stop at the first safe order, and give its steps',
      ),
      strict: toggle('Exit with 3 for a pass in which nobody can lead, or a changed rule is never reached'),
      outcomes: toggle('Print every reachable outcome instead of the report'),
      out: outFolderFlag('report.json and each trace'),
      verbose: VERBOSE_FLAG,
      json: JSON_FLAG,
    }),

  async run(flags) {
    const { outcomes, stopAtViolation, firstSafe, verbose, json } = flags;
    const job = withDefaultWrites({
      ...(await jobOf(flags)),
      ...rulesOf(flags),
      outcomes,
      stopAtViolation,
      firstSafe,
    });
    const folder = await outFolder(flags.out);
    const report = await longRun((options) => check(job, options));
    for (const warning of report.warnings) warn(warning);

    const traces = report.properties.flatMap(traceFilesOf);
    const out = await writeDocuments(folder, [['report', report], ...traces]);
    if (json) print(jsonText(report));
    else if (report.outcomes) printLines(report.outcomes);
    else print(renderReport(report, { out, verbose, color: process.stdout.hasColors?.() }));

    if (outcomes && !json) {
      if (report.stoppedBy) warn(`there may be more outcomes: the search ${stopText(report.stoppedBy)}`);
      if (report.noQuorum) warn(`there is no quorum: ${report.noQuorum}`);
      for (const text of unconfirmedText(report)) warn(text);
      for (const { name, verdict, fails } of report.properties) if (fails) warn(`${name} is ${verdict}`);
    }
    const result = resultOf(report);
    return EXIT_OF[flags.strict && result === 'passed' && isHollow(report) ? 'incomplete' : result];
  },
});
