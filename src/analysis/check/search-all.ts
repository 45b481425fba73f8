import type { Start } from '../../../spec/cluster/start.js';
import type { ServerId } from '../../../spec/election/ensemble.js';
import { serverIds } from '../../../spec/election/ensemble.js';
import { Pacer } from '../../engine/pacer.js';
import { type Findings, mergeInto, noFindings } from './findings.js';
import { canGroup, placeOf } from './grouping.js';
import type { CheckOptions } from './job.js';
import { renamedWins } from './leader-traces.js';
import { usedMemoryMb } from './limits.js';
import { renameOutcomes } from './outcomes.js';
import type { Plan } from './plan.js';
import { surveyOrders } from './restart-orders.js';
import { Searchers } from './searchers.js';

const PROGRESS_EVERY_MS = 250;

interface Group {
  /** Of the start state that was searched. */
  readonly order: readonly ServerId[];
  readonly findings: Promise<Findings>;
  /** The renamings that have been merged. Many start states share one. */
  readonly merged: Set<string>;
}

/** Covers every start state of a plan, and merges what is found in their order. */
export async function searchAll(plan: Plan, { signal, onProgress }: CheckOptions): Promise<Findings> {
  const total = noFindings();
  const searchers = new Searchers(plan, signal);
  const began = performance.now();
  const report = (): void => {
    const { states, transitions, depth } = searchers.counts;
    const seconds = (performance.now() - began) / 1000;
    onProgress?.({
      states,
      transitions,
      depth,
      seconds,
      memoryMb: usedMemoryMb(),
      startStates: total.startStates,
    });
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    await (plan.job.rolling ? surveyOrders : dispatch)(plan, searchers, total);
    return total;
  } finally {
    clearInterval(ticker);
    await searchers.close();
  }
}

async function dispatch(plan: Plan, searchers: Searchers, total: Findings): Promise<void> {
  const groups = canGroup(plan) ? new Map<string, Group>() : null;
  const pacer = new Pacer(() => searchers.stopReason() !== null);
  let ranksStanding = plan.properties.some(({ name }) => name === 'best-loses');
  let merging: Promise<unknown> = Promise.resolve();
  let hasEnded = false;
  const merge = (findings: Promise<Findings>): void => {
    findings.then(
      ({ stoppedBy }) => (hasEnded ||= stoppedBy !== null),
      () => (hasEnded = true),
    );
    merging = merging.then(async () => mergeInto(total, await findings));
    // A failure is reported when `merging` is awaited, and must not count as unhandled until then.
    merging.catch(() => {});
  };

  let isFirst = true;
  for (const start of plan.starts) {
    if (pacer.isDue) await pacer.rest();
    const place = groups && placeOf(start, plan, ranksStanding);
    const group = place && groups?.get(place.signature);
    if (!group) await searchers.haveRoom();
    const stop = isFirst || hasEnded ? null : searchers.stopReason();
    if (stop) merge(Promise.resolve({ ...noFindings(), stoppedBy: stop }));
    if (stop || hasEnded) break;
    if (place && group) {
      merge(renamedFindings(group, place.order, start, plan));
      continue;
    }
    const findings = searchers.run(start);
    merge(findings);
    // One example settles `best-loses`. Only a changed vote order has enough to gain to wait for that.
    if (groups && isFirst && plan.ruleSet.changed.has('totalOrderPredicate'))
      ranksStanding &&= !(await findings).witnesses.has('best-loses');
    const { signature, order } = (isFirst && groups ? placeOf(start, plan, ranksStanding) : place) ?? {};
    if (signature && order) groups?.set(signature, { order, findings, merged: new Set([order.join()]) });
    isFirst = false;
  }
  await merging;
}

/** A group's witnesses stand for all its members. Outcomes and leaders are under each member's own names. */
async function renamedFindings(
  group: Group,
  order: readonly ServerId[],
  start: Start,
  plan: Plan,
): Promise<Findings> {
  const member: Findings = { ...noFindings(), startStates: 1, used: new Set(['grouping']) };
  if (group.merged.has(order.join())) return member;
  group.merged.add(order.join());
  const { outcomes, established, witnesses } = await group.findings;
  const rename = (id: ServerId): ServerId => order[group.order.indexOf(id)];
  return {
    ...member,
    outcomes: new Set(renameOutcomes(outcomes, serverIds(start.conditions.ensemble), rename)),
    witnesses: renamedWins(witnesses, start, rename, plan),
    established: new Set([...established].map(rename)),
  };
}
