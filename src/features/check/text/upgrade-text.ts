import { sortIds } from '../../../../spec/server/ensemble.js';
import type { OrderResult, Report } from '../../../documents/report-schema.js';
import { counted, named, WIDTH, wrap } from '../../../text/wording.js';
import { hasRestarts } from './orders-text.js';

const WAIT = 'After each restart, wait until every server serves and has caught up:';

/** For the results that have no `notChecked` of their own. */
export const UPGRADE_NOTE =
  'An upgrade is checked for its elections, handshakes and syncs. The formats of snapshots and logs, settings, security and clients are not checked.';

/** Which orders a pass is about, as the end of a sentence. */
export function upgradeScope({ orders = [] }: Report): string {
  if (!hasRestarts(orders)) return '';
  if (orders.length === 1) return `, in the order ${orders[0].order}`;
  const safe = orders.filter(isSafe).length;
  return safe === orders.length
    ? `, in any of the ${orders.length} orders`
    : `, but only ${safe} of the ${counted(orders.length, 'order')} can complete behind every leader`;
}

/** What the operator should do. */
export interface Advice {
  readonly says: string;
  /** To be taken one after the other. */
  readonly steps?: readonly string[];
  /** Of which one applies. */
  readonly choices?: readonly string[];
}

/** The end of a report on an upgrade: what it cannot vouch for, and the advice. */
export function upgradeLines(report: Report): string[] {
  const { notChecked } = report;
  if (!notChecked) return [];
  const { says, steps = [], choices = [] } = adviceOf(report);
  return [
    '',
    ...wrap(`Not checked: ${notChecked.join('; ')}.`, WIDTH),
    '',
    ...wrap(says, WIDTH),
    ...steps.map((step, at) => `  ${at + 1}. ${step}`),
    ...choices.map((choice) => `  ${choice}`),
  ];
}

export function adviceOf({ orders = [], safeOrder, config }: Report): Advice {
  if (!hasRestarts(orders)) return { says: 'No server is left to restart.' };
  if (!safeOrder) return adviceByLeader(orders, config);
  const choice =
    orders.length > 1 && orders.every(isSafe)
      ? 'Any order will do, and one that ends with the leader holds the fewest elections.'
      : 'Follow this order.';
  return {
    says: [choice, ...limitsOf(config), WAIT].join(' '),
    steps: safeOrder.map((id) => `Restart server ${id} on ${config.nextRules}.`),
  };
}

/** Where the advice is about less than an operator might take it to be. */
function limitsOf({ rules, nextRules, changedRules, leader, from, down = [] }: Report['config']): string[] {
  return [
    // Two results of `defineRules` may have one name.
    rules === nextRules &&
      !changedRules &&
      `It upgrades nothing, since the servers run ${rules} already: see --rules.`,
    leader !== undefined && `That was checked only with server ${leader} as the first leader.`,
    from !== undefined && `That was checked only from where ${from} ends.`,
    down.length > 0 && `It leaves ${named('server', down)} down and not upgraded.`,
  ].filter((limit) => limit !== false);
}

/** With no order that is safe behind every leader, an operator can still look up who leads. */
function adviceByLeader(orders: readonly OrderResult[], config: Report['config']): Advice {
  const leaders = sortIds(new Set(orders.flatMap(({ safeBehind = [] }) => safeBehind)));
  const isOpen = orders.some(({ verdict }) => verdict === 'incomplete');
  if (leaders.length === 0) {
    if (orders.length === 1)
      return { says: isOpen ? 'This order is not shown to be safe.' : 'Do not follow this order.' };
    return { says: isOpen ? 'No order is shown to be safe.' : 'There is no safe order to follow.' };
  }
  const orderBehind = (leader: number): readonly number[] => {
    const safe = orders.filter(({ safeBehind }) => safeBehind?.includes(leader)).map(({ order }) => order);
    return safe.find((order) => order.at(-1) === leader) ?? safe[0];
  };
  const only = 'Only these are shown to be safe, so look up who leads before you begin.';
  return {
    says: [only, ...limitsOf(config), WAIT].join(' '),
    choices: leaders.map(
      (leader) => `If server ${leader} leads, restart in the order ${orderBehind(leader)}.`,
    ),
  };
}

function isSafe({ verdict }: OrderResult): boolean {
  return verdict === 'safe';
}
