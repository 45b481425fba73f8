import { RECOVERS } from '../../../spec/properties/handshake.js';
import { usedMemoryMb } from '../../checker/limits/limits.js';
import { verdictOf } from '../../checker/verdicts.js';
import type { CheckOptions, Progress } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { type Findings, noFindings } from '../../ensemble/search/findings.js';
import { Dispatch } from './dispatch.js';
import { surveyOrders } from './restart-orders.js';
import { Searchers } from './searchers.js';
import { surveyUpgrade } from './upgrade-orders.js';

const PROGRESS_EVERY_MS = 250;

/** Covers every start state of a plan, and merges what is found in their order. */
export async function searchAll(plan: Plan, { signal, onProgress }: CheckOptions): Promise<Findings> {
  const total = noFindings();
  const searchers = new Searchers(plan, signal);
  const began = performance.now();
  let safeOrder: Progress['safeOrder'];
  const report = (): void => {
    const { states, transitions, depth } = searchers.counts;
    onProgress?.({
      states,
      transitions,
      depth,
      seconds: (performance.now() - began) / 1000,
      memoryMb: usedMemoryMb(),
      startStates: total.startStates,
      secondsLeft: searchers.secondsLeft,
      ...(safeOrder && { safeOrder }),
      // Under --first-safe, what another order violates is no verdict of the report.
      verdicts: plan.job.firstSafe ? [] : settledVerdicts(plan, searchers.witnessed, total),
    });
  };
  const onSafe = (order: Progress['safeOrder']): void => {
    safeOrder = order;
    report();
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    if (plan.first.conditions.upgrade) await surveyUpgrade(plan, searchers, total);
    else if (plan.job.rolling) await surveyOrders(plan, searchers, total, onSafe);
    else await new Dispatch(plan, searchers, total).run();
    return total;
  } finally {
    clearInterval(ticker);
    await searchers.close();
  }
}

function settledVerdicts(plan: Plan, witnessed: ReadonlySet<string>, total: Findings): Progress['verdicts'] {
  return [...plan.properties, RECOVERS].flatMap(({ name, kind }) => {
    const isCovered = total.onlyRecoveryIsLeft === true && name !== RECOVERS.name;
    const verdict = verdictOf(kind, witnessed.has(name), isCovered);
    return verdict === 'incomplete' ? [] : { name, verdict };
  });
}
