import type { Rung } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { changedVerdicts, checkBoth, divergenceInTrace, divergenceInTraces } from './both-checks.js';
import { type Bounds, flagsText, openIn, type Voters } from './bounds.js';
import { changedCauses } from './changed-causes.js';
import type { Divergence, Pair } from './divergence.js';
import { ladderFor } from './ladder.js';
import type { Patch } from './patch.js';
import type { SharedLimits } from './shared-limits.js';

/** Checks both sides in each configuration of the ladder. `divergence` is the first that their traces show. */
export async function climbLadder(
  patch: Patch,
  job: Bounds,
  voters: Voters,
  limits: SharedLimits,
): Promise<{ rungs: Rung[]; divergence: Divergence | null }> {
  const planned = new Map<string, { name: string; bounds: Bounds; plans: Pair<Plan> }>();
  for (const [name, whole] of ladderFor(voters)) {
    const bounds = openIn(job, whole);
    // A row whose point the user's own bounds take away would run under a wrong name.
    const overruled = Object.keys(whole).filter((field) => !(field in bounds) && field !== 'zxids');
    if (overruled.some((field) => job[field as keyof Bounds] !== whole[field as keyof Bounds])) continue;
    const plans = await patch.plansIfAny({ ...job, giveUps: job.giveUps ?? 0, ...bounds, outcomes: false });
    if (plans && !planned.has(flagsText(bounds))) planned.set(flagsText(bounds), { name, bounds, plans });
  }

  const rungs: Rung[] = [];
  let divergence: Divergence | null = null;
  for (const [flags, { name, bounds, plans }] of planned) {
    const heading = { name, flags, bounds: { ...bounds } };
    if (limits.stopReason) {
      rungs.push({ ...heading, result: 'not-tried', hasNewFault: false, verdicts: [], causes: [] });
      continue;
    }
    const reports = await limits.withinShare(planned.size - rungs.length, () => checkBoth(plans, limits));
    divergence ??= divergenceInTraces(reports, patch.ruleSets);
    const causes = causesIn(reports, patch);
    rungs.push({
      ...heading,
      result: reports.every(({ complete }) => complete) ? 'finished' : 'unfinished',
      hasNewFault: hasNewFault(reports, causes),
      verdicts: changedVerdicts(reports, job.properties),
      causes,
    });
  }
  return { rungs, divergence };
}

/** Releases have uncatalogued faults too, and a patch is not to blame for those. */
function hasNewFault([left, right]: Pair<Report>, causes: Rung['causes']): boolean {
  const failsLeft = (wanted: string): boolean =>
    left.properties.some(({ name, fails }) => name === wanted && fails);
  return (
    causes.some(({ known, change }) => !known && (change === 'appears' || change === 'right')) ||
    right.properties.some(({ name, fails, causes: own }) => fails && !own && !failsLeft(name))
  );
}

/** Every cause that either side has. Those of both are listed once, and without a trace. */
function causesIn([left, right]: Pair<Report>, { ruleSets }: Patch): Rung['causes'] {
  const changes = changedCauses(left, right);
  const listed = (report: Report, other: Report, side: 'left' | 'right'): Rung['causes'] =>
    report.properties.flatMap(({ name: property, causes = [] }) =>
      causes.flatMap(({ trace, ...cause }): Rung['causes'] => {
        const isIt = ({ name }: { name: string }): boolean => name === cause.name;
        const theirs = other.properties.find(({ name }) => name === property);
        const both = { property, change: 'both', ...cause } as const;
        if (theirs?.causes?.some(isIt)) return side === 'right' ? [both] : [];
        const change = changes.find((one) => one.property === property && isIt(one))?.change ?? side;
        // The other side's search may have been stopped before it met this very run.
        if (change === side && theirs && !divergenceInTrace(trace, ruleSets)) return [both];
        return [{ property, change, ...cause, trace }];
      }),
    );
  return [...listed(right, left, 'right'), ...listed(left, right, 'left')];
}
