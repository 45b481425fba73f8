import type { OrderResult } from '../../../documents/report-schema.js';
import { columns } from '../../../text/columns.js';
import { counted, WIDTH, wrap } from '../../../text/wording.js';

const VERDICTS: readonly OrderResult['verdict'][] = ['safe', 'stalls', 'unsafe', 'incomplete'];

/** The orders of a rolling restart by verdict. `4,5,*` stands for every order that begins so. */
export function orderLines(orders: readonly OrderResult[]): string[] {
  if (orders.length === 0) return [];
  const rows = Object.entries(orderPatterns(orders)).flatMap(([label, patterns]) =>
    wrap(patterns, WIDTH - 20).map((line, at) => [at === 0 ? label : '', line]),
  );
  const heading = `Of ${counted(orders.length, 'order')} of the restarts, where * is the rest in any order:`;
  return [
    orders.length > 1 ? heading : 'The order of the restarts:',
    ...columns(rows).map((line) => `  ${line}`),
  ];
}

/** From a label such as `4 safe` to those orders. */
export function orderPatterns(orders: readonly OrderResult[]): Record<string, string> {
  const entries = VERDICTS.flatMap((verdict) => {
    const own = orders.filter((result) => result.verdict === verdict);
    const patterns = new Set(own.map((result) => patternOf(result, orders)));
    return own.length > 0 ? [[`${own.length} ${verdict}`, [...patterns].join(' ')]] : [];
  });
  return Object.fromEntries(entries);
}

/** The shortest beginning that settles the verdict. */
function patternOf({ order, verdict }: OrderResult, all: readonly OrderResult[]): string {
  const differing = all.filter((other) => other.verdict !== verdict);
  const shared = differing.map((other) => other.order.findIndex((id, at) => id !== order[at]));
  const length = Math.max(-1, ...shared) + 1;
  return (all.length === 1 || length >= order.length - 1 ? order : [...order.slice(0, length), '*']).join();
}
