import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { Rung } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { grouped, listOf } from '../../text/wording.js';
import { GAPS_NOTE } from '../check/report.js';
import { mayHideCauses } from '../check/text/causes-text.js';
import { stopText } from '../check/text/report-text.js';
import type { Pair } from './divergence.js';
import { otherDepthOf } from './patch.js';

interface Result {
  readonly plan: Plan;
  readonly reports: Pair<Report>;
  readonly rungs: readonly Rung[];
  readonly changed: readonly RuleName[];
  /** Rules in which the releases differ, and that this depth never calls. */
  readonly ofOtherDepth: readonly RuleName[];
  readonly ofWire: readonly RuleName[];
  /** Of the comparison of steps. */
  readonly stoppedBy: Stop | null;
  readonly skipsSteps: boolean;
  /** The name of the wider step that the reports are about. */
  readonly checkedWith?: string;
  readonly differs: boolean;
  readonly isHidden: boolean;
  /** The schedule is the start of a property's trace. */
  readonly isFromTrace: boolean;
}

/** Whatever makes an answer smaller than it looks. */
export function notesOf(result: Result): string[] {
  const { plan, reports, changed, ofOtherDepth, stoppedBy, skipsSteps, differs, isHidden, isFromTrace } =
    result;
  const { budgets, first, job } = plan;
  const stepsAgree = !differs && !stoppedBy && !skipsSteps && changed.length > 0;
  const staysInRound1 = budgets.giveUps + budgets.writes === 0 && job.leaderLost === undefined && !job.from;
  const triesEverySchedule = [job, ...result.rungs.map(({ bounds }) => bounds)].some(
    ({ schedules }) => schedules === 'all',
  );
  const gapIn = (report: Report, side: string): string | false => {
    if (report.stoppedBy)
      return `The ${side} check ${stopText(report.stoppedBy)}, so more verdicts and outcomes may change.`;
    const open = report.properties.filter(mayHideCauses).map(({ name }) => name);
    if (open.length > 0)
      return `On the ${side}, ${listOf(open)} may have other causes, so more may appear or go.`;
    return !report.complete && `A verdict on the ${side} is incomplete, so it may change.`;
  };
  return [
    result.checkedWith &&
      `Every step within the first bounds agrees, so the bounds, verdicts and outcomes here are those with ${result.checkedWith}.`,
    changed.length + ofOtherDepth.length + result.ofWire.length === 0 &&
      'The two sides have the very same rules.',
    result.ofWire.length > 0 &&
      `On the wire the two differ in ${listOf(result.ofWire)}, which shows only where they run together.`,
    ...otherDepthNotes(ofOtherDepth, plan),
    isHidden &&
      'This difference is hidden by the network: the step only sends again what was sent before, and ' +
        '--network any repeats messages by itself. Only recovers, which starts with empty links, can show what it costs.',
    first.conditions.network === 'fifo' &&
      changed.includes('resendsOnTimeout') &&
      'The change to resendsOnTimeout is hidden by the network: --network fifo loses nothing, so no poll times out.',
    skipsSteps &&
      'On tcp and in a change of membership, diff compares verdicts, outcomes, their traces and random runs. ' +
        'It does not compare every step, so it cannot say that the two are the same.',
    isFromTrace &&
      "The schedule is the start of a property's trace. It is not minimal, and may pass the fault budgets.",
    stoppedBy && `The comparison of steps ${stopText(stoppedBy)}.`,
    stepsAgree && reports.some(({ complete }) => !complete) && 'Every step within the bounds agrees.',
    triesEverySchedule && plan.reductions.has('calm-gaps') && GAPS_NOTE,
    gapIn(reports[0], 'left'),
    gapIn(reports[1], 'right'),
    stepsAgree &&
      staysInRound1 &&
      'With no give-ups every server stays in round 1, so a change to how rounds are treated cannot show. Try --give-ups 1.',
  ].filter((note) => typeof note === 'string');
}

function otherDepthNotes(rules: readonly RuleName[], { first }: Plan): string[] {
  // The rules of the finest depth say all that those of the coarse sync do, so nothing is missed there.
  if (first.conditions.until === 'replicated') return [];
  return [...grouped(rules, (rule) => otherDepthOf(rule, first) ?? '')].map(
    ([depth, own]) => `Not compared: the two differ in ${listOf(own)}, which only --until ${depth} calls.`,
  );
}
