import type { OrderResult, Report } from '../../../documents/report-schema.js';
import { counted, WIDTH, wrap } from '../../../text/wording.js';

/** Which orders a pass is about, as the end of a sentence. */
export function upgradeScope({ orders = [], safeOrder }: Report): string {
  if (orders.length === 1) return `, in the order ${safeOrder}`;
  const safe = orders.filter(isSafe).length;
  return safe === orders.length
    ? `, in any of the ${orders.length} orders`
    : `, but only ${safe} of the ${counted(orders.length, 'order')} can complete behind every leader`;
}

/** The end of a report on an upgrade: what it cannot vouch for, and what the operator should do. */
export function upgradeLines(report: Report): string[] {
  const { notChecked } = report;
  if (!notChecked) return [];
  return ['', ...wrap(`Not checked: ${notChecked.join('; ')}.`, WIDTH), '', ...adviceOf(report)];
}

function adviceOf({ orders = [], safeOrder, config: { nextRules } }: Report): string[] {
  if (!safeOrder) {
    const isOpen = orders.some(({ verdict }) => verdict === 'incomplete');
    if (orders.length === 1)
      return [isOpen ? 'This order is not shown to be safe.' : 'Do not follow this order.'];
    return [isOpen ? 'No order is shown to be safe.' : 'There is no safe order to follow.'];
  }
  const choice =
    orders.length > 1 && orders.every(isSafe)
      ? 'Any order will do, and one that ends with the leader holds only one election.'
      : 'Follow this order.';
  return [
    ...wrap(`${choice} After each step, wait until every server serves and has caught up:`, WIDTH),
    ...safeOrder.map((id, at) => `  ${at + 1}. Restart server ${id} on ${nextRules}.`),
  ];
}

function isSafe({ verdict }: OrderResult): boolean {
  return verdict === 'safe';
}
