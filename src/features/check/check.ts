import type { Report } from '../../documents/report-schema.js';
import type { CheckOptions } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { leaderTracesOf } from '../../ensemble/search/leader-traces.js';
import { type CheckJob, planOf } from './plan-of.js';
import { reportOf } from './report.js';
import { planForOrder } from './restart-orders.js';
import { searchAll } from './search-all.js';
import { unreachedRulesOf } from './untested.js';

/** Explores every interleaving within the job's bounds. Rejects with an `InputError` for a bad job. */
export async function check(job: CheckJob = {}, options: CheckOptions = {}): Promise<Report> {
  const began = performance.now();
  return checkPlan(await planOf(job), options, began);
}

export async function checkPlan(
  searched: Plan,
  options: CheckOptions,
  began = performance.now(),
): Promise<Report> {
  const findings = await searchAll(searched, options);
  const safeOrder = safeOrderOf(searched, findings);
  const plan = safeOrder && searched.job.firstSafe ? planForOrder(searched, safeOrder) : searched;
  const unreachedRules = findings.stoppedBy ? [] : unreachedRulesOf(plan);
  return {
    ...reportOf(plan, findings, began),
    ...(unreachedRules.length > 0 && { unreachedRules }),
    leaderTraces: leaderTracesOf(plan, findings),
    ...(safeOrder !== undefined && { safeOrder }),
  };
}

function safeOrderOf({ job, first }: Plan, { orders = [] }: Findings): Report['safeOrder'] {
  if (!job.firstSafe && !first.conditions.upgrade) return undefined;
  const safe = orders.find(({ verdict }) => verdict === 'safe');
  // Null fails the run, which an order that only a known bug breaks must not do.
  const isExcused = !job.firstSafe && job.ignoreKnown && orders.some(({ verdict }) => verdict === 'unsafe');
  return safe?.order ?? (isExcused ? undefined : null);
}
