// The branches of the rules that a search never took.
import type { Report } from '../../../documents/report-schema.js';
import { counted, grouped, WIDTH, wrap } from '../../../text/wording.js';

interface Search {
  readonly unreached: Report['unreached'];
  /** A search that covered its bounds shows that a branch needs wider ones. Any other may have missed it. */
  readonly isExhaustive: boolean;
}

export function unreachedSummary({ unreached, isExhaustive }: Search): string {
  const count = counted(unreached.length, 'branch of the rules was', 'branches of the rules were');
  return `${count} ${isExhaustive ? 'never reached' : 'not reached before the search stopped'}`;
}

export function unreachedLines(search: Search, verbose: boolean): string[] {
  const { unreached, isExhaustive } = search;
  if (unreached.length === 0) return [];
  const summary = unreachedSummary(search);
  if (!verbose)
    return [`${summary}; --verbose says which${isExhaustive ? ', and what would reach each' : ''}.`];
  if (!isExhaustive) return wrap(`${summary}: ${unreached.map(({ branch }) => branch).join(', ')}`, WIDTH);
  const lines = [...grouped(unreached, ({ needs }) => needs)]
    .map(([needs, own]) => `${needs}: ${own.map(({ branch }) => branch).join(', ')}`)
    .flatMap((text) => wrap(text, WIDTH - 4).map((line, at) => `${at === 0 ? '  ' : '    '}${line}`));
  return [`${summary}. By what they need:`, ...lines];
}
