// Which orders of a rolling restart are safe. Each order is searched apart, behind each leader.
import type { Start } from '../../../spec/cluster/start.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import type { OrderResult } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { leadersIn } from '../../ensemble/model/outcomes.js';
import { type Findings, mergeInto } from '../../ensemble/search/findings.js';
import { canPool } from '../../ensemble/search/pooled-search.js';
import { hasFinalViolation } from '../../ensemble/search/violations.js';
import type { Effort } from '../../ensemble/search-with-fallbacks.js';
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

interface Case {
  readonly order: readonly ServerId[];
  readonly start: Start;
  /** Those of the search that finished. */
  findings?: Findings;
  /** Those of its last search of pooled states. */
  pooling?: Findings;
}

type Violation = NonNullable<OrderResult['violation']>;

export async function surveyOrders(plan: Plan, searchers: Searchers, total: Findings): Promise<void> {
  const orders = ordersOf(plan.first);
  const cases = orders.flatMap((order) =>
    [...plan.starts].map((start): Case => ({ order, start: inOrder(start, order) })),
  );
  const violations: Violation[] = [];
  /** Those that spare further searches. Under `ignoreKnown`, an order that a known bug breaks is searched on. */
  const decisive: Violation[] = [];
  const violationOf = (order: readonly ServerId[], among = violations): Violation | undefined =>
    among.find(({ after }) => after.every((id, at) => id === order[at]));
  let stop: Stop | null = null;

  for (const effort of PASSES.filter(({ poolsMail }) => !poolsMail || canPool(plan))) {
    const open = cases.filter(
      (one) => !one.findings && !violationOf(one.order, decisive) && isWorth(effort, one),
    );
    const searches: Promise<Findings>[] = [];
    for (const { start } of open) {
      await searchers.haveRoom();
      stop = stopOf(plan, searchers);
      if (stop) break;
      searches.push(searchers.run({ start, effort }));
      // A failure is reported when all are awaited, and must not count as unhandled until then.
      searches.at(-1)?.catch(() => {});
    }
    for (const [at, findings] of (await Promise.all(searches)).entries()) {
      mergeInto(total, { ...findings, stoppedBy: null, startStates: effort === PASSES[0] ? 1 : 0 });
      if (effort.poolsMail) open[at].pooling = findings;
      else if (findings.stoppedBy === null) open[at].findings = findings;
      violations.push(...violationsIn(findings, plan));
      if (hasFinalViolation(plan, findings)) decisive.push(...violationsIn(findings, plan));
      if (findings.stoppedBy !== 'violation' && findings.stoppedBy !== 'max-states')
        stop ??= findings.stoppedBy;
    }
    acceptPooled(cases, plan, total);
    violations.sort((a, b) => a.after.length - b.after.length);
    if (stop || (plan.job.stopAtViolation && decisive.length > 0)) break;
  }

  const checksCompletion = plan.properties.includes(CHANGE_COMPLETES);
  total.orders = orders.map((order): OrderResult => {
    const violation = violationOf(order);
    if (violation) return { order: [...order], verdict: 'unsafe', violation };
    const own = cases.filter((one) => one.order === order);
    if (!own.every(isFinished)) return { order: [...order], verdict: 'incomplete' };
    const stalls =
      checksCompletion && own.some(({ findings }) => !findings?.witnesses.has(CHANGE_COMPLETES.name));
    return { order: [...order], verdict: stalls ? 'stalls' : 'safe' };
  });
  if (!cases.every(isFinished)) total.stoppedBy = stop ?? stopOf(plan, searchers) ?? 'violation';
}

function isFinished({ findings }: Case): boolean {
  return findings !== undefined;
}

/** What has too many pooled states has more exact ones, so it waits for the last passes. */
function isWorth({ poolsMail, maxStates }: Effort, { pooling }: Case): boolean {
  const wasTooLarge = pooling?.stoppedBy === 'max-states';
  return poolsMail ? !pooling || wasTooLarge : !wasTooLarge || maxStates === NO_LIMIT;
}

/** Pooled states settle a case only if all that they say is possible has real steps behind it. */
function acceptPooled(cases: readonly Case[], { properties }: Plan, known: Findings): void {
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
    const [{ server, peer: leader = server }] = witness.start.prefix;
    return { property: name, leader, after };
  });
}

function ordersOf({ conditions: { ensemble, down, change } }: Start): (readonly ServerId[])[] {
  return change?.order
    ? [change.order]
    : permutations(serverIds(ensemble).filter((id) => !down.includes(id)));
}

function permutations(ids: readonly ServerId[]): ServerId[][] {
  if (ids.length === 0) return [[]];
  return ids.flatMap((id, at) => permutations(ids.toSpliced(at, 1)).map((rest) => [id, ...rest]));
}

function inOrder(start: Start, order: readonly ServerId[]): Start {
  const { conditions } = start;
  return {
    ...start,
    conditions: { ...conditions, change: conditions.change && { ...conditions.change, order } },
  };
}
