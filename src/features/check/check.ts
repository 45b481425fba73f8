import type { Report } from '../../documents/report-schema.js';
import type { CheckOptions, Job } from '../../ensemble/job/job.js';
import { leaderTracesOf } from '../../ensemble/search/leader-traces.js';
import { planOf } from './plan-of.js';
import { reportOf } from './report.js';
import { planForOrder } from './restart-orders.js';
import { searchAll } from './search-all.js';

/** Explores every interleaving within the job's bounds. Rejects with an `InputError` for a bad job. */
export async function check(job: Job = {}, options: CheckOptions = {}): Promise<Report> {
  const began = performance.now();
  const searched = await planOf(job);
  const findings = await searchAll(searched, options);
  const safeOrder = job.firstSafe
    ? (findings.orders?.find(({ verdict }) => verdict === 'safe')?.order ?? null)
    : undefined;
  const plan = safeOrder ? planForOrder(searched, safeOrder) : searched;
  return {
    ...reportOf(plan, findings, began),
    leaderTraces: leaderTracesOf(plan, findings),
    ...(safeOrder !== undefined && { safeOrder }),
  };
}
