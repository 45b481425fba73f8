// The branches of the rules that a search never took.
import type { Report } from '../../../documents/report-schema.js';
import { counted, grouped, WIDTH, wrap } from '../../../text/wording.js';

/** An exhaustive search shows that a branch needs wider bounds. Any other may just have missed it. */
export function unreachedSummary(unreached: Report['unreached'], isExhaustive: boolean): string {
  const count = counted(unreached.length, 'branch of the rules was', 'branches of the rules were');
  return `${count} ${isExhaustive ? 'never reached' : 'not reached before the search stopped'}`;
}

export function unreachedLines(
  unreached: Report['unreached'],
  isExhaustive: boolean,
  verbose: boolean,
): string[] {
  if (unreached.length === 0) return [];
  const summary = unreachedSummary(unreached, isExhaustive);
  if (!verbose)
    return [`${summary}; --verbose says which${isExhaustive ? ', and what would reach each' : ''}.`];
  if (!isExhaustive) return wrap(`${summary}: ${unreached.map(({ branch }) => branch).join(', ')}`, WIDTH);
  const lines = [...grouped(unreached, ({ needs }) => needs)]
    .map(([needs, own]) => `${needs}: ${own.map(({ branch }) => branch).join(', ')}`)
    .flatMap((text) => wrap(text, WIDTH - 4).map((line, at) => `${at === 0 ? '  ' : '    '}${line}`));
  return [`${summary}. By what they need:`, ...lines];
}
