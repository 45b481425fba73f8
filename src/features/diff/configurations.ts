import type { Rung } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { replayOnSpec } from '../../ensemble/traces/replay.js';
import { changedVerdicts, checkBoth, divergenceInTraces } from './both-checks.js';
import { type Bounds, flagsText, type NamedBounds } from './bounds.js';
import { changedCauses } from './changed-causes.js';
import type { Divergence, Pair } from './divergence.js';
import type { Patch } from './patch.js';
import type { SharedLimits } from './shared-limits.js';

/** Checks both sides in each configuration. `divergence` is the first that their traces show. */
export async function checkConfigurations(
  patch: Patch,
  job: Bounds,
  configurations: readonly NamedBounds[],
  limits: SharedLimits,
): Promise<{ rungs: Rung[]; divergence: Divergence | null }> {
  const planned = new Map<string, NamedBounds & { plans: Pair<Plan> }>();
  for (const { name, bounds } of configurations) {
    const plans = await patch.plansIfAny({ ...job, ...bounds, outcomes: false });
    if (plans && !planned.has(flagsText(bounds))) planned.set(flagsText(bounds), { name, bounds, plans });
  }

  const rungs: Rung[] = [];
  let divergence: Divergence | null = null;
  for (const [flags, { name, bounds, plans }] of planned) {
    const heading = { name, flags, bounds: { ...bounds } };
    if (limits.stopReason) {
      rungs.push({
        ...heading,
        result: 'not-tried',
        hasNewFault: false,
        reachedRules: [],
        verdicts: [],
        causes: [],
      });
      continue;
    }
    const reports = await limits.withinShare(planned.size - rungs.length, () => checkBoth(plans, limits));
    divergence ??= divergenceInTraces(reports, patch.ruleSets);
    const causes = causesIn(reports, plans);
    rungs.push({
      ...heading,
      result: reports.every(({ complete }) => complete) ? 'finished' : 'unfinished',
      hasNewFault: hasNewFault(reports, causes),
      reachedRules: reachedRulesIn(reports[1]),
      verdicts: changedVerdicts(reports, job.properties),
      causes,
    });
  }
  return { rungs, divergence };
}

/** A check that was stopped vouches for no rule. */
function reachedRulesIn({ config, stoppedBy, unreachedRules = [] }: Report): string[] {
  const own = stoppedBy ? [] : (config.changedRules ?? []);
  return own.filter((name) => !unreachedRules.some(({ rule }) => rule === name));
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
function causesIn([left, right]: Pair<Report>, plans: Pair<Plan>): Rung['causes'] {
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
        if (change === side && theirs && isViolationUnder(trace, plans[side === 'left' ? 1 : 0]))
          return [both];
        return [{ property, change, ...cause, trace }];
      }),
    );
  return [...listed(right, left, 'right'), ...listed(left, right, 'left')];
}

/** The same steps are not enough: a run that is stuck under one side's rules may go on under the other's. */
export function isViolationUnder(trace: Trace, { ruleSet, added }: Pick<Plan, 'ruleSet' | 'added'>): boolean {
  const { failure, propertyChecked } = replayOnSpec(trace, ruleSet, added);
  return failure === null && propertyChecked;
}
