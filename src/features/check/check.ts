import type { Report } from '../../documents/report-schema.js';
import type { CheckOptions, Job } from '../../ensemble/job/job.js';
import { leaderTracesOf } from '../../ensemble/search/leader-traces.js';
import { planOf } from './plan-of.js';
import { reportOf } from './report.js';
import { searchAll } from './search-all.js';

/** Explores every interleaving within the job's bounds. Rejects with an `InputError` for a bad job. */
export async function check(job: Job = {}, options: CheckOptions = {}): Promise<Report> {
  const began = performance.now();
  const plan = await planOf(job);
  const findings = await searchAll(plan, options);
  return { ...reportOf(plan, findings, began), leaderTraces: leaderTracesOf(plan, findings) };
}
