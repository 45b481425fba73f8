import { begin, type Start } from '../../../spec/cluster/start.js';
import { dueForUpgrade } from '../../../spec/cluster/upgrade.js';
import { worldOf } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isEstablished } from '../../../spec/server/roles.js';
import type { OrderResult } from '../../documents/report-schema.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { type Findings, mergeInto, noFindings } from '../../ensemble/search/findings.js';
import { leaderAt, type Order, permutations } from './orders.js';
import type { Searchers } from './searchers.js';
import { isClean, type Opening, Stages } from './upgrade-stages.js';

/** How far one order has come, from one start state. */
interface Trial {
  readonly order: Order;
  /** Its place among the plan's start states. */
  readonly from: number;
  readonly leader: ServerId;
  /** Where the ensemble may be now. */
  openings: readonly Opening[];
  violation?: OrderResult['violation'];
  fails?: boolean;
  /** A stage was stopped, or was not searched. */
  isCutShort?: boolean;
  /** Some calm run on its way gave no answer. */
  recoveryIsOpen?: boolean;
}

export async function surveyUpgrade(plan: Plan, searchers: Searchers, total: Findings): Promise<void> {
  const orders = ordersOf(plan);
  if (!plan.job.firstSafe) return survey(orders, plan, searchers, total);
  const results: OrderResult[] = [];
  for (const order of orders) {
    const own = noFindings();
    await survey([order], plan, searchers, own);
    // An unsafe order does not end this survey, so a limit that does is the stop to report.
    if (total.stoppedBy === 'violation' && own.stoppedBy) total.stoppedBy = null;
    mergeInto(total, own);
    results.push(...(own.orders ?? []));
    if (own.orders?.[0].verdict !== 'safe') continue;
    Object.assign(total, own, { states: total.states, transitions: total.transitions });
    return;
  }
  total.orders = results;
}

/** Those that restart the leader last come first, since they hold the fewest elections. */
function ordersOf({ first, ruleSet, job: { leader } }: Plan): Order[] {
  const { cluster, setup } = begin(first, ruleSet);
  const left = dueForUpgrade(worldOf(cluster, setup).servers, { ...setup, upgrade: {} });
  const named = setup.upgrade?.order?.filter((id) => left.includes(id));
  const place = (order: Order): number => (leader === undefined ? 0 : order.indexOf(leader));
  return named ? [named] : permutations(left).sort((a, b) => place(b) - place(a));
}

/** A scenario may end behind another leader than it began with, or behind none. */
function leaderAfter(start: Start, { ruleSet }: Plan): ServerId {
  const { cluster, setup } = begin(start, ruleSet);
  return worldOf(cluster, setup).servers.find(isEstablished)?.id ?? leaderAt(start);
}

async function survey(
  orders: readonly Order[],
  plan: Plan,
  searchers: Searchers,
  total: Findings,
): Promise<void> {
  const stages = new Stages(plan, searchers, total);
  const first = [...plan.starts].map(
    (start): Opening => ({ origin: start, start, budgets: plan.budgets, stages: new Map() }),
  );
  const leaders = first.map(({ start }) => leaderAfter(start, plan));
  const byOrder = orders.map((order) =>
    first.map((opening, from): Trial => ({ order, from, leader: leaders[from], openings: [opening] })),
  );
  const trials = byOrder.flat();
  for (let restarts = 0; restarts <= orders[0].length; restarts++) {
    const open = trials.filter(({ isCutShort }) => !isCutShort);
    // Orders that begin alike have come to the same states, so one of them is followed for all.
    const leading = new Map<string, Trial>();
    const leadOf = (trial: Trial): Trial =>
      remembered(leading, `${trial.from} ${trial.order.slice(0, restarts)}`, () => trial);
    const leads = [...new Set(open.map(leadOf))];
    await stages.search(
      leads.flatMap(({ order, openings }) =>
        openings.map((opening) => ({ opening, server: order[restarts - 1] })),
      ),
    );
    for (const lead of leads) advance(lead, restarts);
    for (const trial of open) Object.assign(trial, { ...leadOf(trial), order: trial.order });
  }
  mergeInto(total, { ...noFindings(), startStates: first.length });
  total.orders = byOrder.map(resultOf);
  if (trials.some(({ isCutShort }) => isCutShort)) total.stoppedBy = stages.stop ?? 'violation';
}

/** From each start state, an order goes no further than its first violation. */
function advance(trial: Trial, restarts: number): void {
  const { order, leader } = trial;
  const results = trial.openings.flatMap(({ stages }) => stages.get(order[restarts - 1]) ?? []);
  const property = (results.find(({ isFinal }) => isFinal) ?? results.find(({ violated }) => violated))
    ?.violated;
  if (property) trial.violation ??= { property, leader, after: order.slice(0, restarts) };
  trial.fails ||= results.some(({ fails }) => fails);
  const isLast = restarts === order.length;
  trial.isCutShort = results.some(({ isFinal, isFinished }) => !isFinished || (isFinal && !isLast));
  trial.recoveryIsOpen ||= results.some(
    ({ recoveryIsOpen, standIn }) => recoveryIsOpen || (standIn && !isClean(standIn)),
  );
  trial.openings = [...new Set(results.flatMap(({ ends }) => ends))];
}

/** `trials` are those of one order. */
function resultOf(trials: readonly Trial[]): OrderResult {
  const order = [...trials[0].order];
  const isOpen = ({ isCutShort, recoveryIsOpen }: Trial): boolean => Boolean(isCutShort || recoveryIsOpen);
  const isSafe = (trial: Trial): boolean => !trial.violation && !isOpen(trial) && trial.openings.length > 0;
  if (trials.every(isSafe)) return { order, verdict: 'safe' };
  const safeBehind = [...new Set(trials.map(({ leader }) => leader))].filter((id) =>
    trials.filter(({ leader }) => leader === id).every(isSafe),
  );
  const [violation] = trials
    .flatMap((trial) => trial.violation ?? [])
    .sort((a, b) => a.after.length - b.after.length);
  // `ignoreKnown` excuses an unsafe order, so a known bug must not hide that the order cannot complete either.
  const stalls = trials.some(({ isCutShort, openings }) => !isCutShort && openings.length === 0);
  if (violation && (!stalls || trials.some(({ fails }) => fails)))
    return { order, verdict: 'unsafe', violation, safeBehind };
  return {
    order,
    verdict: trials.some(isOpen) ? 'incomplete' : 'stalls',
    safeBehind,
  };
}
