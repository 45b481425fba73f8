import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import type { Diff } from '../../documents/diff-schema.js';
import { decodeAction, decodeStart } from '../../documents/encode.js';
import type { Report } from '../../documents/report-schema.js';
import type { Verdict } from '../../documents/verdict-schema.js';
import type { CheckOptions, Job } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { depthNeededBy, needsOf } from '../../ensemble/job/rule-needs.js';
import { planOf } from '../check/plan-of.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';
import { changedCauses } from './changed-causes.js';
import { changedRules } from './changed-rules.js';
import { type Divergence, divergenceOn, type Pair } from './divergence.js';
import { isHiddenByNetwork, reportDivergence } from './divergence-report.js';
import { notesOf } from './notes.js';
import { SharedLimits } from './shared-limits.js';
import { StepComparison } from './step-comparison.js';

/** As for `check`, but with one give-up by default. The limits cover the whole diff. */
export type DiffJob = Omit<Job, 'rules' | 'stopAtViolation'>;

/** Compares two releases or rules files within a job's bounds. Rejects with an `InputError` for bad input. */
export async function diff(
  left: RulesSource,
  right: RulesSource,
  job: DiffJob = {},
  options: CheckOptions = {},
): Promise<Diff> {
  const limits = new SharedLimits(job, options);
  const plans = await plansOf(left, right, job);
  const ruleSets: Pair<RuleSet> = [plans[0].ruleSet, plans[1].ruleSet];
  const { network, change, until } = plans[0].first.conditions;
  // Releases are compared as this depth has them. A rule that a user has changed stays, as one never reached.
  const isOfOtherDepth = (rule: RuleName): boolean =>
    depthNeededBy(rule, until) !== undefined && !ruleSets.some(({ opaque }) => opaque.has(rule));
  const allChanged = changedRules(...ruleSets);
  const changed = allChanged.filter((rule) => !isOfOtherDepth(rule));
  const steps = new StepComparison(plans, changed, limits);

  // The argument for the comparison of steps covers one fixed ensemble whose messages are handled whole.
  const skipsSteps = changed.length > 0 && (network === 'tcp' || change !== undefined);

  if (!skipsSteps) await steps.begin();
  const reports = await checkBoth(plans, limits);
  await steps.finish();

  const [leftReport, rightReport] = reports;
  const divergence = steps.divergence ?? divergenceInTraces(reports, ruleSets);
  const onlyLeft = outcomesOnlyIn(leftReport, rightReport);
  const onlyRight = outcomesOnlyIn(rightReport, leftReport);
  const differs = divergence !== null || onlyLeft.length + onlyRight.length > 0;
  const unreached =
    differs || steps.stoppedBy || skipsSteps ? [] : changed.filter((rule) => !steps.reached.has(rule));
  const complete = !steps.stoppedBy && !skipsSteps && reports.every((report) => report.complete);
  const same = complete && unreached.length === 0 ? true : null;
  const shown = ({ outcomes, ...report }: Report): Report => ({
    ...report,
    ...(job.outcomes && { outcomes }),
  });
  return {
    format: 'flecheck-diff',
    version: 1,
    same: differs ? false : same,
    complete,
    changedRules: changed,
    unreachedRules: unreached.map((rule) => ({ rule, needs: needsOf(rule, plans[0]) })),
    verdicts: changedVerdicts(...reports).filter(
      ({ name }) => !job.properties?.length || job.properties.includes(name),
    ),
    causes: changedCauses(...reports),
    onlyLeft,
    onlyRight,
    ...(divergence
      ? reportDivergence(divergence, ruleSets, changed, steps.divergence ? plans[0].budgets : undefined)
      : { trace: null, rightTrace: null, decisiveRules: [], differences: [] }),
    notes: notesOf({
      plan: plans[0],
      reports,
      changed,
      ofOtherDepth: allChanged.filter(isOfOtherDepth),
      stoppedBy: steps.stoppedBy,
      skipsSteps,
      differs,
      isHidden: divergence !== null && isHiddenByNetwork(divergence),
      isFromTrace: divergence !== steps.divergence,
    }),
    left: shown(leftReport),
    right: shown(rightReport),
  };
}

async function plansOf(left: RulesSource, right: RulesSource, job: DiffJob): Promise<Pair<Plan>> {
  const loaded = [await loadRules(left, 'LEFT'), await loadRules(right, 'RIGHT')];
  const adds = (side: number, name: string): boolean =>
    loaded[side].properties.some((own) => own.name === name);
  const planFor = (rules: RulesSource, side: number): Promise<Plan> =>
    planOf({
      ...job,
      rules,
      giveUps: job.giveUps ?? 1,
      properties: job.properties?.filter((name) => adds(side, name) || !adds(1 - side, name)),
      outcomes: true,
      stopAtViolation: false,
    });
  const leftPlan = await planFor(left, 0);
  return [leftPlan, left === right ? leftPlan : await planFor(right, 1)];
}

/** Vetted rules are the quicker to check. If they need over half of a limit, the others would not finish. */
async function checkBoth([left, right]: Pair<Plan>, limits: SharedLimits): Promise<Pair<Report>> {
  const [first, second] = [left, right].sort((a, b) => a.ruleSet.opaque.size - b.ruleSet.opaque.size);
  const firstReport = await limits.check(first, first === second ? 1 : 0.5);
  const secondReport = first === second ? firstReport : await limits.check(second, 1);
  return first === left ? [firstReport, secondReport] : [secondReport, firstReport];
}

/** The calm schedule of `recovers` has no budgets, so its trace can differ where no step within them does. */
function divergenceInTraces(reports: Pair<Report>, ruleSets: Pair<RuleSet>): Divergence | null {
  const results = reports.flatMap(({ properties }) => properties);
  for (const { trace } of [...results, ...results.flatMap(({ causes = [] }) => causes.slice(1))]) {
    const divergence = trace && divergenceOn(decodeStart(trace), trace.steps.map(decodeAction), ruleSets);
    if (divergence) return divergence;
  }
  return null;
}

/** Nothing counts as changed on the word of a search that was cut short, here or in `outcomesOnlyIn`. */
function changedVerdicts(left: Report, right: Report): Diff['verdicts'] {
  const verdictIn = ({ properties }: Report, wanted: string): Verdict | null =>
    properties.find(({ name }) => name === wanted)?.verdict ?? null;
  const names = new Set([...left.properties, ...right.properties].map(({ name }) => name));
  return [...names]
    .map((name) => ({ name, left: verdictIn(left, name), right: verdictIn(right, name) }))
    .filter((both) => both.left !== both.right && both.left !== 'incomplete' && both.right !== 'incomplete');
}

function outcomesOnlyIn(report: Report, other: Report): string[] {
  const isBounded = other.config.network === 'tcp' && !other.reductions.used.includes('cover');
  if (other.stoppedBy || isBounded) return [];
  // What the cover of `tcp` left open may be reachable.
  const theirs = new Set([...(other.outcomes ?? []), ...(other.unconfirmed?.outcomes ?? [])]);
  return (report.outcomes ?? []).filter((outcome) => !theirs.has(outcome));
}
