import type { Start } from '../../../spec/cluster/start.js';
import type { Control } from '../../checker/limits/control.js';
import type { Plan } from '../job/plan.js';
import type { Findings } from '../search/findings.js';
import { CoverSearch } from './cover-search.js';
import { searchPlainly } from './plain-search.js';

const NEEDS_SUPPORTERS = 'elected-by-quorum';

export async function searchTcp(plan: Plan, start: Start, control: Control): Promise<Findings> {
  if (!plan.reductions.has('cover')) return searchPlainly(plan, start, control);
  const findings = await new CoverSearch(plan, start, control).run();
  const isUnconfirmed =
    findings.unconfirmed?.properties.has(NEEDS_SUPPORTERS) && !findings.witnesses.has(NEEDS_SUPPORTERS);
  if (!isUnconfirmed || findings.stoppedBy || !plan.reductions.has('supporters')) return findings;
  const reductions = new Set([...plan.reductions].filter((reduction) => reduction !== 'supporters'));
  const exact = await searchTcp({ ...plan, reductions }, start, control);
  exact.fallbacks.add(
    `the supporters reduction was given up, because no real steps were found for ${NEEDS_SUPPORTERS}`,
  );
  return exact;
}
