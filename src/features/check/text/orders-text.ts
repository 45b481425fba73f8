import { leftOnOldFile, turnoverOf } from '../../../../spec/membership/change.js';
import { includesQuorum, quorumOf } from '../../../../spec/server/quorum.js';
import type { OrderResult, Report } from '../../../documents/report-schema.js';
import { columns } from '../../../text/columns.js';
import { counted, named, WIDTH, wrap } from '../../../text/wording.js';

const VERDICTS: readonly OrderResult['verdict'][] = ['safe', 'stalls', 'unsafe', 'incomplete'];

/** A search from the end of an upgrade has one order, which is empty. */
export function hasRestarts(orders: readonly OrderResult[]): boolean {
  return orders.some(({ order }) => order.length > 0);
}

/** The orders of a rolling restart by verdict. `4,5,*` stands for every order that begins so. */
export function orderLines(orders: readonly OrderResult[]): string[] {
  if (!hasRestarts(orders)) return [];
  const rows = Object.entries(orderPatterns(orders)).flatMap(([label, patterns]) =>
    wrap(patterns, WIDTH - 20).map((line, at) => [at === 0 ? label : '', line]),
  );
  const heading = `Of ${counted(orders.length, 'order')} of the restarts, where * is the rest in any order:`;
  return [
    orders.length > 1 ? heading : 'The order of the restarts:',
    ...columns(rows).map((line) => `  ${line}`),
  ];
}

/** What an operator does to follow the order that `--first-safe` found. */
export function stepLines({ safeOrder, config: { change } }: Report): string[] {
  if (!safeOrder || !change) return [];
  const { added, removed } = turnoverOf(change);
  const stepOf = (id: number): string => {
    if (added.includes(id)) return `Start server ${id} with the next file and no data.`;
    return removed.includes(id)
      ? `Stop server ${id} for good.`
      : `Give server ${id} the next file, and restart it.`;
  };
  return [
    '',
    'After each step, wait until every running server that can reach a quorum serves and has caught up:',
    ...safeOrder.map((id, at) => `  ${at + 1}. ${stepOf(id)}`),
  ];
}

/** What the answer must add if some servers are never restarted, since the change is then only half made. */
export function oldFileText({ change, down = [] }: Report['config']): string {
  const left = change ? leftOnOldFile(change, down) : [];
  if (!change || left.length === 0) return '';
  const { added, removed } = turnoverOf(change);
  const effects = [
    removed.length > 0 && `still counts ${named('server', removed)}`,
    added.length > 0 && `gives ${named('server', added)} no vote`,
  ].filter(Boolean);
  const outage = includesQuorum(quorumOf(change.from), left) ? '' : ': too few are left for a quorum of it';
  return ` The old file stays on ${named('server', left)}, and ${effects.join(' and ')}${outage}.`;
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
