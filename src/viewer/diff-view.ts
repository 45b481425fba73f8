import type { Diff } from '../trace/diff-schema.js';
import { diffNotes, findsChange } from '../trace/diff-text.js';
import { whyNoQuorum } from '../trace/no-quorum.js';
import type { Report } from '../trace/report-schema.js';
import { boundsOf } from '../trace/report-text.js';
import { rulesText, summarise } from '../trace/summary.js';
import { listOf } from '../trace/wording.js';
import { type Content, factList, html, linkTo, type Markup } from './markup.js';
import type { Player } from './player.js';
import {
  code,
  leaderFacts,
  listSection,
  remarks,
  stopNotice,
  table,
  unreachedSection,
  verdictCell,
} from './report-view.js';

const VIEW = 'difference';
const SIDES = ['left', 'right'] as const;

export function diffTitle(diff: Diff): string {
  const both = `${diff.left.config.rules} and ${diff.right.config.rules}`;
  if (findsChange(diff)) return `${both} differ`;
  if (diff.same && whyNoQuorum(diff.left)) return `There is no quorum to tell ${both} apart`;
  return diff.same ? `${both} act alike within these bounds` : `No answer on ${both}`;
}

/** The two runs side by side, up to the first step on which they part. Either may be unable to take it. */
export function differencePlayer(diff: Diff): Player | undefined {
  const { trace, rightTrace, differences = [] } = diff;
  if (!trace || !rightTrace) return undefined;
  const longer = rightTrace.steps.length > trace.steps.length ? rightTrace : trace;
  const keyStep = longer.steps.length;
  const { Rules: _, ...facts } = summarise(longer).facts;
  const traces = { left: trace, right: rightTrace };
  return {
    view: VIEW,
    title: diffTitle(diff),
    intro: html`<p class="callout bad"><a href="${linkTo(VIEW, keyStep)}">The runs part at step ${keyStep}</a>${causeOf(diff)}.
      In the panel below, ≠ marks what differs between them.</p>${factList(facts)}`,
    runs: SIDES.map((side) => ({
      trace: traces[side],
      caption: diff[side].config.rules,
      ending: traces[side].steps.length < keyStep ? 'These rules do not allow this step' : undefined,
      lastDetails: differences.map((part) => `${part.server}'s ${part.field}: ${part[side]}`),
    })),
    keyStep,
  };
}

export function diffOverview(diff: Diff, difference: Player | undefined): Markup {
  const { left, right, changedRules, unreachedRules } = diff;
  const { Rules: _, ...bounds } = boundsOf(left.config);
  const step = difference?.keyStep;
  return html`
    ${
      step !== undefined &&
      html`<p class="callout bad"><a href="${linkTo(VIEW, step)}">See the two runs side by side</a>: they part at step ${step}${causeOf(diff)}.</p>`
    }
    ${SIDES.map((side) => stopNotice(diff[side], `The ${side} search`))}
    ${table(['', `Left: ${left.config.rules}`, `Right: ${right.config.rules}`], [...leaderRows(diff), ...verdictRows(diff)])}
    ${listSection('Notes', diffNotes(diff))}
    ${listSection('Warnings', [...new Set([...left.warnings, ...right.warnings])])}
    ${listSection(
      'Changed rules that the search never reached',
      unreachedRules.map(({ rule, needs }) => `${rule}: needs ${needs}`),
    )}
    <h2>What was searched</h2>
    ${factList({ Left: rulesText(left.config), Right: rulesText(right.config), Changed: listOf(changedRules), ...bounds })}
    ${listSection('Outcomes only on the left', diff.onlyLeft.map(code))}
    ${listSection('Outcomes only on the right', diff.onlyRight.map(code))}
    ${unreachedSection('Branches that the search never reached on the right', right)}`;
}

function causeOf({ decisiveRules }: Diff): string {
  return decisiveRules.length > 0 ? `, because of ${listOf(decisiveRules)}` : '';
}

function leaderRows(diff: Diff): Markup[] {
  const [left, right] = SIDES.map((side) => leaderFacts(diff[side], `${side}/`));
  return Object.keys(left)
    .filter((label) => left[label])
    .map(
      (label) => html`<tr><th scope="row">${label}</th><td>${left[label]}</td><td>${right[label]}</td></tr>`,
    );
}

/** Those that changed come first. */
function verdictRows(diff: Diff): Markup[] {
  const changed = diff.verdicts.map(({ name }) => name);
  const names = new Set([
    ...changed,
    ...SIDES.flatMap((side) => diff[side].properties.map(({ name }) => name)),
  ]);
  const cell = ({ properties }: Report, name: string, prefix: string): Content => {
    const result = properties.find((property) => property.name === name);
    return result ? [verdictCell(result, prefix), remarks(result)] : 'not checked';
  };
  return [...names].map(
    (name) => html`<tr><th scope="row">${name} ${changed.includes(name) && html`<mark>changed</mark>`}</th>
      ${SIDES.map((side) => html`<td>${cell(diff[side], name, `${side}/`)}</td>`)}</tr>`,
  );
}
