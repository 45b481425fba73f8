import type { Report } from '../../trace/report-schema.js';
import type { CheckOptions, Job } from './job.js';
import { leaderTracesOf } from './leader-traces.js';
import { planOf } from './plan.js';
import { reportOf } from './report.js';
import { searchAll } from './search-all.js';

/** Explores every interleaving within the job's bounds. Rejects with an `InputError` for a bad job. */
export async function check(job: Job = {}, options: CheckOptions = {}): Promise<Report> {
  const began = performance.now();
  const plan = await planOf(job);
  const findings = await searchAll(plan, options);
  return { ...reportOf(plan, findings, began), leaderTraces: leaderTracesOf(plan, findings) };
}
