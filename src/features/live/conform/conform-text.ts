import type { Trace } from '../../../documents/trace-schema.js';
import { printable } from '../../../text/printable.js';
import { counted } from '../../../text/wording.js';
import {
  coverageLines,
  nextStepLine,
  numberText,
  startLines,
  stepLines,
} from '../../conform/conform-text.js';
import { differenceLines } from '../live-text.js';
import { buildsText, type JarChoice } from '../servers/lineup.js';
import type { LiveConformance } from './conform-live.js';

/** A live run is not shrunk, since each trial would start its servers again. */
const STEPS_SHOWN = 12;

/** `jars` are the paths that were given, and `traceFile` is where a mismatch's trace was written, if it was. */
export function liveConformText(result: LiveConformance, jars: JarChoice, traceFile?: string): string {
  const { rules, seed, steps, live, notes, mismatches } = result;
  const servers = `Whole servers of ${buildsText({ ...live, ...result.jar })}`;
  const [mismatch] = mismatches;
  const lines = mismatch
    ? [
        `${servers} do not conform to rules ${rules}: a mismatch, after ${numberText(steps)} steps that agreed (seed ${seed}).`,
        '',
        ...startLines(mismatch.trace),
        '',
        `In the spec, the run of ${counted(mismatch.trace.steps.length, 'step')} ends:`,
        ...stepLines(mismatch.trace).slice(-STEPS_SHOWN),
        '',
        'After the last step, these differ:',
        ...differenceLines(mismatch.differences.map((one) => ({ server: mismatch.server, ...one }))),
        '',
        nextStepLine(traceFile, replayFlags(jars, mismatch.trace), ' --live'),
        ...notes,
      ]
    : [
        ...coverageLines(result, 'handshake'),
        ...(live.upgraded === undefined
          ? []
          : [`${live.upgraded} of ${counted(live.runs, 'run')} came to rest with every server upgraded.`]),
        ...live.endedEarly.map(
          ({ leftOut, runs }) =>
            `${runs} of ${counted(live.runs, 'run')} ended at what the model leaves out: ${leftOut}.`,
        ),
        ...notes,
        `${servers} conform to rules ${rules}, at the depth ${live.until}: ${numberText(steps)} steps, no mismatch (seed ${seed}).`,
      ];
  return lines.map(printable).join('\n');
}

function replayFlags(
  { jar, serverJars, nextJar }: JarChoice,
  { config }: Trace,
): Record<string, string | undefined> {
  return {
    jar,
    'server-jars': serverJars?.join(),
    'next-jar': nextJar,
    [config.serverRules ? 'server-rules' : 'rules']: config.rules,
    'next-rules': config.nextRules,
  };
}
