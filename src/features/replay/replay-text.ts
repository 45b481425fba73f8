import type { Trace } from '../../documents/trace-schema.js';
import { printable } from '../../text/printable.js';
import { counted } from '../../text/wording.js';
import type { ReplayResult } from './replay.js';

export function replayText(result: ReplayResult, kind: Trace['kind']): string {
  return [verdict(result, kind), ...jarLines(result), ...result.notes].map(printable).join('\n');
}

function verdict(
  { failure, rules, steps, property, propertyChecked, jar }: ReplayResult,
  kind: Trace['kind'],
): string {
  const where = `${jar ? `on ZooKeeper ${jar.version}, ` : ''}under rules ${rules}`;
  if (!failure && jar?.handshakeRules) {
    return `The trace's election steps replay ${where}. Its handshake does not, and was taken under rules ${jar.handshakeRules}.`;
  }
  if (!failure) {
    const shown = propertyChecked
      ? `, and still ${kind && kind !== 'sometimes' ? 'violates' : 'shows'} ${property}`
      : '';
    return `The trace replays ${where}${shown} (${counted(steps, 'step')}).`;
  }
  const place = failure.step === null ? '' : `at step ${failure.step} of ${steps}, `;
  return `The trace does not replay ${where}: ${place}${failure.reason}.`;
}

function jarLines({ jar }: ReplayResult): string[] {
  if (!jar) return [];
  const lines = [`Checked on the real class: ${counted(jar.checked, 'step')}.`];
  if (jar.applied.length === 0) return lines;
  return [...lines, `Applied and not checked, being outside the election: ${stepRanges(jar.applied)}.`];
}

/** `steps 3, 7-12`. */
function stepRanges(steps: readonly number[]): string {
  const firsts = steps.filter((step, at) => steps[at - 1] !== step - 1);
  const lasts = steps.filter((step, at) => steps[at + 1] !== step + 1);
  const ranges = firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`));
  return `${steps.length === 1 ? 'step' : 'steps'} ${ranges.join(', ')}`;
}
