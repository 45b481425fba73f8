import { sortIds } from '../../../../spec/server/ensemble.js';
import type { OrderResult, Report } from '../../../documents/report-schema.js';
import { counted, WIDTH, wrap } from '../../../text/wording.js';

const WAIT = 'After each restart, wait until every server serves and has caught up:';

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
  if (!safeOrder) return adviceByLeader(orders);
  const choice =
    orders.length > 1 && orders.every(isSafe)
      ? 'Any order will do, and one that ends with the leader holds only one election.'
      : 'Follow this order.';
  return [
    ...wrap(`${choice} ${WAIT}`, WIDTH),
    ...safeOrder.map((id, at) => `  ${at + 1}. Restart server ${id} on ${nextRules}.`),
  ];
}

/** With no order that is safe behind every leader, an operator can still look up who leads. */
function adviceByLeader(orders: readonly OrderResult[]): string[] {
  const leaders = sortIds(new Set(orders.flatMap(({ safeBehind = [] }) => safeBehind)));
  const isOpen = orders.some(({ verdict }) => verdict === 'incomplete');
  if (leaders.length === 0) {
    if (orders.length === 1)
      return [isOpen ? 'This order is not shown to be safe.' : 'Do not follow this order.'];
    return [isOpen ? 'No order is shown to be safe.' : 'There is no safe order to follow.'];
  }
  const orderBehind = (leader: number): readonly number[] => {
    const safe = orders.filter(({ safeBehind }) => safeBehind?.includes(leader)).map(({ order }) => order);
    return safe.find((order) => order.at(-1) === leader) ?? safe[0];
  };
  return [
    ...wrap(`Only these are shown to be safe, so look up who leads before you begin. ${WAIT}`, WIDTH),
    ...leaders.map((leader) => `  If server ${leader} leads, restart in the order ${orderBehind(leader)}.`),
  ];
}

function isSafe({ verdict }: OrderResult): boolean {
  return verdict === 'safe';
}
