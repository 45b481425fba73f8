import { NO_HAZARD } from '../../../../spec/bugs/causes.js';
import type { CauseChange, Diff } from '../../../documents/diff-schema.js';
import type { Report } from '../../../documents/report-schema.js';
import type { TraceStep } from '../../../documents/trace-schema.js';
import { handledText } from '../../../ensemble/wording/message-text.js';
import { describeNetworkDemands } from '../../../ensemble/wording/network-demands.js';
import { rulesText, traceFacts } from '../../../ensemble/wording/summary.js';
import { asMarkdown, asText, type Block, paragraph, type Words } from '../../../render/blocks.js';
import { counted, listOf } from '../../../text/wording.js';
import { causeTitle, shownCauses } from '../../check/text/causes-text.js';
import { whyNoQuorum } from '../../check/text/no-quorum.js';
import { boundsOf, conclusionOf, resultOf } from '../../check/text/report-text.js';
import { changesIn, listingBlocks, listingsOf, namesText, unfinishedText } from './beyond-text.js';
import { mixedConclusion, mixedNotes, resultOfMixed, uniformWords } from './mixed-text.js';

const OUTCOMES_SHOWN = 8;

const UNDECIDED: Readonly<Record<NonNullable<Diff['undecided']>, string>> = {
  stopped: 'a search did not finish',
  'steps-not-compared': 'on tcp and in a change of membership not every step is compared',
  'rule-unreached': 'a changed rule was never reached',
  'rule-disputed': 'a changed rule answered differently',
  'verdict-open': 'a verdict was left open',
};

/** A property that only one side adds is a finding if it fails there. */
export function findsChange({ same, verdicts, causes = [], ladder = [], left, right }: Diff): boolean {
  const fails = (wanted: string): boolean =>
    [...left.properties, ...right.properties].some(({ name, fails }) => name === wanted && fails);
  return (
    same === false ||
    causes.length > 0 ||
    ladder.some(changesIn) ||
    verdicts.some((both) => (both.left && both.right) || fails(both.name))
  );
}

export function resultOfDiff(diff: Diff): ReturnType<typeof resultOf> {
  const results = [resultOfSides(diff), resultOfMixed(diff)];
  return (['failed', 'incomplete'] as const).find((result) => results.includes(result)) ?? 'passed';
}

/** Under `ignoreKnown` a difference fails nothing by itself: the question is whether the right side has a new fault. */
function resultOfSides(diff: Diff): ReturnType<typeof resultOf> {
  if (!diff.right.config.ignoreKnown)
    return findsChange(diff) ? 'failed' : diff.same ? 'passed' : 'incomplete';
  if (diff.ladder?.some(({ hasNewFault }) => hasNewFault)) return 'failed';
  const result = resultOf(diff.right);
  return result === 'passed' && (diff.left.stoppedBy || untestedIn(diff).length > 0) ? 'incomplete' : result;
}

/** The right side's rules that no check has put to the test. Those that act as the left's do need none. */
function untestedIn({ same, right, ladder = [] }: Diff): NonNullable<Report['unreachedRules']> {
  const unreached = same ? [] : (right.unreachedRules ?? []);
  return unreached.filter(({ rule }) => !ladder.some(({ reachedRules }) => reachedRules.includes(rule)));
}

/** For a terminal, or as GitHub's Markdown for a pull request. */
export function renderDiff(diff: Diff, format: 'text' | 'markdown' = 'text'): string {
  const sections = [
    [boundsBlock(diff)],
    [...verdictBlocks(diff), ...uniformWords(diff).map(paragraph)],
    causeBlocks(diff),
    outcomeBlocks(diff),
    ...listingsOf(diff).map(listingBlocks),
    ...scheduleSections(diff),
    unreachedBlocks(diff),
    diffNotes(diff).map(paragraph),
  ].filter((blocks) => blocks.length > 0);
  const conclusion = diffConclusion(diff);
  return format === 'markdown'
    ? asMarkdown(conclusion, sections)
    : asText([...sections, [paragraph(conclusion)]]);
}

export function diffNotes(diff: Diff): string[] {
  const { left, right, notes, disputedRules = [] } = diff;
  const why = whyNoQuorum(left);
  const whose = left.config.change ? ' of the next ensemble' : '';
  const disputes = disputedRules.map(
    (rule) => `${rule} answered differently. No step showed it, but one may within other bounds.`,
  );
  return [
    ...(why && why === whyNoQuorum(right) ? [`No quorum${whose} is up: ${why}.`] : []),
    ...disputes,
    ...notes,
    ...mixedNotes(diff),
  ];
}

export function diffConclusion(diff: Diff): Words {
  const right = diff.right.config.ignoreKnown ? ` On the right, ${rightConclusion(diff)}` : '';
  return [...comparisonOf(diff), right + unfinishedText(diff) + mixedConclusion(diff)];
}

function rightConclusion(diff: Diff): string {
  const failing = diff.ladder?.filter(({ hasNewFault }) => hasNewFault).map(({ name }) => name) ?? [];
  const result = resultOf(diff.right);
  if (failing.length > 0 && result !== 'failed')
    return `FAIL: there is a new, uncatalogued fault with ${namesText(failing)}.`;
  if (result === 'passed' && diff.left.stoppedBy) return 'NO ANSWER: the left check did not finish.';
  return conclusionOf({ ...diff.right, unreachedRules: untestedIn(diff) });
}

function comparisonOf(diff: Diff): Exclude<Words, string> {
  const both = [{ code: diff.left.config.rules }, ' and ', { code: diff.right.config.rules }];
  const wider = diff.widened?.find(({ result }) => result === 'different');
  if (diff.same === false)
    return ['DIFFERENT: ', ...both, ` do not act alike${wider ? `, with ${wider.name}` : ''}.`];
  if (findsChange(diff))
    return ['DIFFERENT: ', ...both, ' get different verdicts, though no step was seen to differ.'];
  if (diff.same && whyNoQuorum(diff.left))
    return ['NO QUORUM: ', ...both, ' agree on every step, but there is no quorum to put them to the test.'];
  if (diff.same) return ['SAME: ', ...both, ' agree on every step within these bounds.'];
  // A stored diff may lack the reason.
  const why = UNDECIDED[diff.undecided ?? (diff.unreachedRules.length > 0 ? 'rule-unreached' : 'stopped')];
  return ['NO ANSWER: ', ...both, ` were not seen to differ, but ${why}.`];
}

function boundsBlock({ left, right, changedRules }: Diff): Block {
  const { Rules: _, ...bounds } = boundsOf(left.config);
  const side = ({ config }: Report): Words => [
    { code: config.rules },
    rulesText(config).slice(config.rules.length),
  ];
  return {
    kind: 'facts',
    facts: {
      Left: side(left),
      Right: side(right),
      Changed: listOf(changedRules) || 'no rule',
      ...bounds,
      ...(left.config.from !== undefined && { Start: [{ code: bounds.Start }] }),
    },
  };
}

function verdictBlocks({ verdicts, left, right }: Diff): Block[] {
  const resultIn = (report: Report, wanted: string) => report.properties.find(({ name }) => name === wanted);
  const cell = (report: Report, name: string): string => {
    const { verdict = 'not checked', fails = false } = resultIn(report, name) ?? {};
    return fails ? verdict.toUpperCase() : verdict;
  };
  // A failure is shown even if it is not known to be a change, or is none.
  const failing = [...left.properties, ...right.properties].filter(({ fails, causes }) => fails || causes);
  const rows: Words[][] = [...new Set([...verdicts, ...failing].map(({ name }) => name))].map((name) => [
    [{ code: name }],
    cell(left, name),
    cell(right, name),
  ]);
  for (const [label, field] of [
    ['can be elected', 'possibleLeaders'],
    ['can be established', 'establishedLeaders'],
  ] as const) {
    const [ours, theirs] = [left, right].map((report) => report[field]?.join(', ') || 'nobody');
    if (ours !== theirs && !left.stoppedBy && !right.stoppedBy) rows.push([label, ours, theirs]);
  }
  const changes =
    verdicts.length === 0
      ? 'No verdict changes'
      : counted(verdicts.length, 'verdict changes', 'verdicts change');
  const sentence = paragraph(`${changes}${left.complete && right.complete ? '' : ' so far'}.`);
  return rows.length === 0 ? [sentence] : [sentence, { kind: 'table', head: ['', 'left', 'right'], rows }];
}

/** A violation that is new or gone, and that needs no hazard, is told by its verdict alone. */
export function causeChanges({ causes = [], verdicts }: Diff): string[] {
  const isTold = ({ name, property }: CauseChange): boolean =>
    name === NO_HAZARD && verdicts.some((both) => both.name === property);
  return causes
    .filter((cause) => !isTold(cause))
    .map((cause) => `A cause of ${cause.property} ${cause.change}: ${causeTitle(cause)}. ${cause.says}`);
}

function causeBlocks(diff: Diff): Block[] {
  const shared = diff.right.properties.flatMap((result) => {
    const theirs = diff.left.properties.find(({ name }) => name === result.name)?.causes ?? [];
    return shownCauses(result)
      .filter((cause) => theirs.some(({ name }) => name === cause.name))
      .map((cause) => `A cause of ${result.name} is on both sides: ${causeTitle(cause)}.`);
  });
  return [...causeChanges(diff), ...shared].map(paragraph);
}

export function outcomesText({ left, right, onlyLeft, onlyRight }: Diff): string {
  const count = ({ stats, stoppedBy }: Report): string => `${stoppedBy ? 'at least ' : ''}${stats.outcomes}`;
  const areSame = !left.stoppedBy && !right.stoppedBy && onlyLeft.length + onlyRight.length === 0;
  return areSame
    ? `Both sides have the same ${counted(left.stats.outcomes, 'outcome')}.`
    : `Outcomes: ${count(left)} on the left, ${count(right)} on the right.`;
}

function outcomeBlocks(diff: Diff): Block[] {
  const listed = (outcomes: readonly string[], one: string, many: string): Block[] => {
    if (outcomes.length === 0) return [];
    const rest = outcomes.length - OUTCOMES_SHOWN;
    const items: Words[] = outcomes.slice(0, OUTCOMES_SHOWN).map((outcome) => [{ code: outcome }]);
    if (rest > 0) items.push(`and ${rest} more, which --outcomes lists`);
    return [paragraph(`${counted(outcomes.length, one, many)}:`), { kind: 'list', items }];
  };
  return [
    paragraph(outcomesText(diff)),
    ...listed(diff.onlyLeft, 'vanishes', 'vanish'),
    ...listed(diff.onlyRight, 'appears', 'appear'),
  ];
}

function scheduleSections({ trace, rightTrace, decisiveRules, differences = [] }: Diff): Block[][] {
  if (!trace || !rightTrace) return [];
  const longer = rightTrace.steps.length > trace.steps.length ? rightTrace : trace;
  const last = longer.steps.length - 1;
  const shared = longer.steps.slice(0, last).map((step, at) => [String(at + 1), stepText(step)]);
  const [left, right] = [trace, rightTrace].map(({ steps }) =>
    steps[last] ? stepText(steps[last]) : 'These rules do not allow this step.',
  );
  const rows = [
    [`step ${last + 1}`, left, right],
    ...differences.map((part) => [`server ${part.server}: ${part.field}`, part.left, part.right]),
  ];
  const { Start } = traceFacts(longer);
  return [
    [
      paragraph(
        `A schedule that tells them apart, needing ${describeNetworkDemands(longer)}. Start: ${Start}.`,
      ),
      ...(last > 0 ? [{ kind: 'table', head: ['step', 'on both sides'], rows: shared } as const] : []),
    ],
    [
      paragraph(`They part at step ${last + 1}, because of ${listOf(decisiveRules)}:`),
      { kind: 'table', head: ['', 'left', 'right'], rows },
    ],
  ];
}

function stepText(step: TraceStep): string {
  return (step.message ? `${handledText(step)}: ` : '') + (step.reason ?? step.action);
}

function unreachedBlocks({ unreachedRules }: Diff): Block[] {
  if (unreachedRules.length === 0) return [];
  const items = unreachedRules.map(({ rule, needs }) => `${rule} needs ${needs}`);
  return [paragraph('Changed rules that the search never reached:'), { kind: 'list', items }];
}
