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
import type { LiveConformance } from './conform-live.js';

/** A live run is not shrunk, since each trial would start its servers again. */
const STEPS_SHOWN = 12;

/** `jar` is the path that was given, and `traceFile` is where a mismatch's trace was written, if it was. */
export function liveConformText(result: LiveConformance, jar: string, traceFile?: string): string {
  const { rules, seed, steps, live, notes, mismatches } = result;
  const servers = `Whole servers of ZooKeeper ${result.jar.version}`;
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
        nextStepLine(result, jar, traceFile, ' --live'),
        ...notes,
      ]
    : [
        ...coverageLines(result, 'handshake'),
        ...live.endedEarly.map(
          ({ leftOut, runs }) =>
            `${runs} of ${counted(live.runs, 'run')} ended at what the model leaves out: ${leftOut}.`,
        ),
        ...notes,
        `${servers} conform to rules ${rules}, at the depth ${live.until}: ${numberText(steps)} steps, no mismatch (seed ${seed}).`,
      ];
  return lines.map(printable).join('\n');
}
