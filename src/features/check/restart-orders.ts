// Which orders of a rolling restart are safe. Each order is searched apart, behind each leader.

import type { Start } from '../../../spec/cluster/start.js';
import { turnoverOf } from '../../../spec/membership/change.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import type { OrderResult } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { leadersIn } from '../../ensemble/model/outcomes.js';
import { type Findings, mergeInto, noFindings } from '../../ensemble/search/findings.js';
import { canPool } from '../../ensemble/search/pooled-search.js';
import { hasFinalViolation } from '../../ensemble/search/violations.js';
import type { Effort } from '../../ensemble/search-with-fallbacks.js';
import { leaderAt, type Order, permutations } from './orders.js';
import type { Searchers } from './searchers.js';

const NO_LIMIT = Number.POSITIVE_INFINITY;
const exact = (maxStates: number): Effort => ({ maxStates, endsAtViolation: true });
const pooled = (maxStates: number): Effort => ({ ...exact(maxStates), poolsMail: true });

/**
 * What is unfinished after one pass is searched again in the next, so the easy answers come first and a
 * violation spares every order that begins alike. The first pass lets a small case show all that it breaks.
 */
const PASSES: readonly Effort[] = [
  { maxStates: 2000, endsAtViolation: false },
  exact(30_000),
  pooled(100_000),
  exact(1_000_000),
  pooled(NO_LIMIT),
  exact(NO_LIMIT),
];

/** The passes that a likely order gets before the survey begins. */
const EARLY_PASSES = PASSES.slice(0, 3);
/**
 * A write multiplies the states, and most unsafe orders need none. So before its long passes, an order that
 * the user named is searched with no write: pooled, and then exactly if that leaves a violation possible.
 */
const IDLE_PASSES = [pooled(1_000_000), exact(1_000_000)].map((effort) => ({ ...effort, omitsWrites: true }));
/** Those of three servers. So few are all settled about as soon as one is. */
const FEW_ORDERS = 6;

interface Case {
  readonly start: Start;
  /** The passes that it has had. */
  readonly efforts: Set<Effort>;
  /** Those of the search that finished. */
  findings?: Findings;
  /** Those of its last search of pooled states. */
  pooling?: Findings;
  /** A search of pooled states with no write met a violation, which may not be real. */
  isSuspect?: boolean;
}

/** One order, with a case for each leader. */
interface Trial {
  readonly order: Order;
  readonly cases: readonly Case[];
  /** What a report on it would rest on: the survey's findings, or with `firstSafe` its own. */
  readonly known: Findings;
}

type Violation = NonNullable<OrderResult['violation']>;

/** `onSafe` is called once, with the first of several orders that proves safe. */
export async function surveyOrders(
  plan: Plan,
  searchers: Searchers,
  total: Findings,
  onSafe: (order: Order) => void,
): Promise<void> {
  const { firstSafe, stopAtViolation } = plan.job;
  const trials = ordersOf(plan.first).map(
    (order): Trial => ({
      order,
      cases: [...plan.starts].map((start) => ({ start: inOrder(start, order), efforts: new Set() })),
      known: firstSafe ? noFindings() : total,
    }),
  );
  const survey = new Survey(plan, searchers, total);
  let safe: Trial | undefined;
  for (const [effort, some] of schedule(plan, trials, () => safe !== undefined)) {
    if (effort.poolsMail && !canPool(plan)) continue;
    await survey.search(effort, some);
    if (!safe) {
      safe = some.find((trial) => survey.resultOf(trial).verdict === 'safe');
      if (safe && trials.length > 1) onSafe(safe.order);
    }
    if (survey.stop || (firstSafe && safe) || (stopAtViolation && survey.decisive.length > 0)) break;
  }

  if (firstSafe && safe) {
    const { states, transitions } = total;
    Object.assign(total, safe.known, { states, transitions, orders: [survey.resultOf(safe)] });
    return;
  }
  total.orders = trials.map((trial) => survey.resultOf(trial));
  if (!trials.every(({ cases }) => cases.every(isFinished)))
    total.stoppedBy = survey.stop ?? stopOf(plan, searchers) ?? 'violation';
}

/** The plan as it would be had the job named this order. */
export function planForOrder(plan: Plan, order: Order): Plan {
  const starts = [...plan.starts].map((start) => inOrder(start, order));
  return { ...plan, starts, first: starts[0] };
}

/** Which pass to give to which orders next. The likely orders go first, until one of them is safe. */
function* schedule(
  plan: Plan,
  trials: readonly Trial[],
  hasSafe: () => boolean,
): Generator<[Effort, readonly Trial[]]> {
  const { firstSafe, stopAtViolation } = plan.job;
  const likely = likelyOrders(plan.first).flatMap((order) =>
    trials.filter((trial) => `${trial.order}` === `${order}`),
  );
  if (firstSafe || (trials.length > FEW_ORDERS && !stopAtViolation))
    for (const trial of likely) for (const effort of EARLY_PASSES) if (!hasSafe()) yield [effort, [trial]];
  const idle = trials.length === 1 && plan.budgets.writes > 0 ? IDLE_PASSES : [];
  for (const effort of PASSES.toSpliced(EARLY_PASSES.length, 0, ...idle)) {
    if (!firstSafe) yield [effort, trials];
    else for (const trial of new Set([...likely, ...trials])) yield [effort, [trial]];
  }
}

/**
 * Two files are dangerous while each has a quorum that the other does not need. That is least likely if the
 * servers that leave are gone early, and the empty ones come late. This only decides what is searched first.
 */
function likelyOrders({ conditions: { change, down } }: Start): Order[] {
  if (!change) return [];
  const { added, kept, removed } = turnoverOf(change);
  return [
    [removed, kept, added],
    [kept, added, removed],
    [added, kept, removed],
  ].map((parts) => parts.flat().filter((id) => !down.includes(id)));
}

/** Searches orders, and keeps what one order's search says of the others. */
class Survey {
  stop: Stop | null = null;
  /** The shortest first. */
  private readonly violations: Violation[] = [];
  /** Those that spare further searches. Under `ignoreKnown`, an order that a known bug breaks is searched on. */
  readonly decisive: Violation[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly searchers: Searchers,
    private readonly total: Findings,
  ) {}

  async search(effort: Effort, trials: readonly Trial[]): Promise<void> {
    const { plan, searchers, total, violations, decisive } = this;
    const open = trials
      .filter(({ order }) => !violationOf(order, decisive))
      .flatMap(({ cases, known }) => cases.map((one) => ({ one, known })))
      .filter(({ one }) => !one.findings && !one.efforts.has(effort) && isWorth(effort, one));
    const searches: Promise<Findings>[] = [];
    for (const { one } of open) {
      await searchers.haveRoom();
      this.stop = stopOf(plan, searchers);
      if (this.stop) break;
      one.efforts.add(effort);
      searches.push(searchers.run({ start: one.start, effort }));
      // A failure is reported when all are awaited, and must not count as unhandled until then.
      searches.at(-1)?.catch(() => {});
    }
    for (const [at, findings] of (await Promise.all(searches)).entries()) {
      const { one, known } = open[at];
      for (const sum of new Set([total, known]))
        mergeInto(sum, { ...findings, stoppedBy: null, startStates: effort === PASSES[0] ? 1 : 0 });
      if (effort.omitsWrites) one.isSuspect = findings.stoppedBy === 'violation';
      else if (effort.poolsMail) one.pooling = findings;
      else if (findings.stoppedBy === null) one.findings = findings;
      violations.push(...violationsIn(findings, plan));
      if (hasFinalViolation(plan, findings)) decisive.push(...violationsIn(findings, plan));
      if (findings.stoppedBy !== 'violation' && findings.stoppedBy !== 'max-states')
        this.stop ??= findings.stoppedBy;
    }
    for (const { cases, known } of trials) acceptPooled(cases, plan, known);
    violations.sort((a, b) => a.after.length - b.after.length);
  }

  resultOf({ order, cases }: Trial): OrderResult {
    const violation = violationOf(order, this.violations);
    if (violation) return { order: [...order], verdict: 'unsafe', violation };
    if (!cases.every(isFinished)) return { order: [...order], verdict: 'incomplete' };
    const stalls =
      this.plan.properties.includes(CHANGE_COMPLETES) &&
      cases.some(({ findings }) => !findings?.witnesses.has(CHANGE_COMPLETES.name));
    return { order: [...order], verdict: stalls ? 'stalls' : 'safe' };
  }
}

function violationOf(order: Order, among: readonly Violation[]): Violation | undefined {
  return among.find(({ after }) => after.every((id, at) => id === order[at]));
}

function isFinished({ findings }: Case): boolean {
  return findings !== undefined;
}

/** What has too many pooled states has more exact ones, so it waits for the last passes. */
function isWorth({ poolsMail, omitsWrites, maxStates }: Effort, { pooling, isSuspect }: Case): boolean {
  if (omitsWrites) return poolsMail === true || isSuspect === true;
  const wasTooLarge = pooling?.stoppedBy === 'max-states';
  return poolsMail ? !pooling || wasTooLarge : !wasTooLarge || maxStates === NO_LIMIT;
}

/** Pooled states settle a case only if all that they say is possible has real steps behind it. */
function acceptPooled(cases: readonly Case[], { properties }: Plan, known: Findings): void {
  if (!cases.some(({ pooling, findings }) => pooling && !findings)) return;
  const leaders = new Set([...known.outcomes].flatMap(leadersIn));
  const isConfirmed = ({ pooled, witnesses }: Findings): boolean =>
    pooled !== undefined &&
    (witnesses.has(CHANGE_COMPLETES.name) || !properties.includes(CHANGE_COMPLETES)) &&
    [...pooled.leaders].every((id) => leaders.has(id)) &&
    [...pooled.established].every((id) => known.established.has(id));
  for (const one of cases) if (one.pooling && isConfirmed(one.pooling)) one.findings ??= one.pooling;
}

function stopOf({ job: { maxStates = Number.POSITIVE_INFINITY } }: Plan, searchers: Searchers): Stop | null {
  return searchers.stopReason() ?? (searchers.counts.states > maxStates ? 'max-states' : null);
}

function violationsIn({ witnesses }: Findings, { properties }: Plan): Violation[] {
  return properties.flatMap(({ name, kind }) => {
    const witness = kind === 'always' && witnesses.get(name);
    if (!witness) return [];
    const after = witness.actions.filter(({ action }) => action === 'restart').map(({ server }) => server);
    return { property: name, leader: leaderAt(witness.start), after };
  });
}

function ordersOf({ conditions: { ensemble, down, change } }: Start): (readonly ServerId[])[] {
  return change?.order
    ? [change.order]
    : permutations(serverIds(ensemble).filter((id) => !down.includes(id)));
}

function inOrder(start: Start, order: readonly ServerId[]): Start {
  const { conditions } = start;
  // An upgrade may be searched from halfway, and its order begins with the restarts that led there.
  const made = start.prefix.flatMap(({ action, server }) => (action === 'restart' ? server : []));
  const ordered = conditions.change
    ? { change: { ...conditions.change, order } }
    : { upgrade: { order: [...made, ...order] } };
  return { ...start, conditions: { ...conditions, ...ordered } };
}
