import type { Diff } from '../../../documents/diff-schema.js';
import { mixedTracesOf, SIDES } from '../../../documents/document.js';
import type { Report } from '../../../documents/report-schema.js';
import { storyOf } from '../../../ensemble/wording/story-of.js';
import { rulesText, traceFacts } from '../../../ensemble/wording/summary.js';
import { plain } from '../../../render/blocks.js';
import {
  type Content,
  factList,
  html,
  linkTo,
  listSection,
  type Markup,
  table,
} from '../../../render/html/markup.js';
import type { Player } from '../../../render/html/player.js';
import { counted, listOf } from '../../../text/wording.js';
import { boundsOf, stopText } from '../../check/text/report-text.js';
import {
  leaderFacts,
  outcomeList,
  remarks,
  unreachedSection,
  verdictCell,
} from '../../check/text/report-view.js';
import { type Listing, listingsOf } from './beyond-text.js';
import { causeChanges, diffConclusion, diffNotes, outcomesText } from './diff-text.js';
import { uniformWords } from './mixed-text.js';
import { purposeText, ruleOnSide } from './rule-text.js';

const VIEW = 'difference';

export function diffTitle(diff: Diff): string {
  return plain(diffConclusion(diff));
}

function captionsOf({ left, right }: Diff): string[] {
  return [`Left: ${left.config.rules}`, `Right: ${right.config.rules}`];
}

/** The two runs side by side, up to the first step on which they part. Either may be unable to take it. */
export function differencePlayer(diff: Diff): Player | undefined {
  const { trace, rightTrace, differences = [] } = diff;
  if (!trace || !rightTrace) return undefined;
  const longer = rightTrace.steps.length > trace.steps.length ? rightTrace : trace;
  const keyStep = longer.steps.length;
  const { Rules: _, ...facts } = traceFacts(longer);
  return {
    view: VIEW,
    title: diffTitle(diff),
    banner: html`<p class="callout bad"><a href="${linkTo(VIEW, keyStep)}">The runs part at step ${keyStep}</a>${causeOf(diff)}.</p>`,
    intro: html`${factList(facts)}${ruleTable(diff, diff.decisiveRules)}`,
    runs: SIDES.map((side, at) => {
      const story = storyOf([trace, rightTrace][at]);
      const last = story.steps.length - 1;
      // A server's card may not show what the last step leaves different, so the step's notes say it.
      const parts = differences.map((part) => `${part.server}'s ${part.field}: ${part[side]}`);
      const notes = [...(story.steps[last].notes ?? []), ...parts];
      return {
        story: { ...story, steps: story.steps.with(last, { ...story.steps[last], notes }) },
        caption: captionsOf(diff)[at],
        ending: last < keyStep ? 'These rules do not allow this step' : undefined,
      };
    }),
    keyStep,
  };
}

export function diffOverview(diff: Diff, difference: Player | undefined): Markup {
  const { left, right, changedRules, decisiveRules, unreachedRules } = diff;
  const { Rules: _, ...bounds } = boundsOf(left.config);
  const step = difference?.keyStep;
  const foremost = decisiveRules.length > 0 ? decisiveRules : changedRules;
  const others = changedRules.filter((rule) => !foremost.includes(rule));
  return html`
    ${
      step !== undefined &&
      html`<p class="callout bad"><a href="${linkTo(VIEW, step)}">See the two runs side by side</a>: they part at step ${step}${causeOf(diff)}.</p>`
    }
    ${SIDES.map((side) => {
      const { stoppedBy } = diff[side];
      return (
        stoppedBy !== null && html`<p class="callout bad">The ${side} search ${stopText(stoppedBy)}.</p>`
      );
    })}
    ${ruleTable(diff, foremost)}
    ${table(['Property', ...captionsOf(diff)], [...leaderRows(diff), ...verdictRows(diff)])}
    ${uniformWords(diff).map((words) => html`<p>${plain(words)}</p>`)}
    ${listSection('Causes', causeChanges(diff))}
    ${listSection('Notes', diffNotes(diff))}
    ${listSection('Warnings', [...new Set([...left.warnings, ...right.warnings])])}
    ${listSection(
      'Changed rules that the search never reached',
      unreachedRules.map(({ rule, needs }) => `${rule}: needs ${needs}`),
    )}
    ${listingsOf(diff).map(listingSection)}
    ${mixedTracesOf(diff).map(({ name, trace }) => html`<p class="callout bad"><a href="${linkTo(name)}">See how ${trace.property ?? 'a property'} is violated in a mix</a>: ${rulesText(trace.config)}.</p>`)}
    <h2>What was searched</h2>
    ${factList({ Left: rulesText(left.config), Right: rulesText(right.config), ...bounds })}
    ${others.length > 0 && html`<details><summary>${counted(others.length, 'more changed rule')}</summary>${ruleTable(diff, others)}</details>`}
    <h2>Outcomes</h2>
    <p>${outcomesText(diff)}</p>
    ${outcomeList(`${counted(diff.onlyLeft.length, 'outcome')} only on the left`, diff.onlyLeft)}
    ${outcomeList(`${counted(diff.onlyRight.length, 'outcome')} only on the right`, diff.onlyRight)}
    ${unreachedSection(right, 'On the right, ')}`;
}

function listingSection({ title, head, rows }: Listing): Markup {
  const cells = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${plain(cell)}</td>`)}</tr>`);
  return html`<h2>${title}</h2>${table([...head], cells)}`;
}

function causeOf({ decisiveRules }: Diff): string {
  const rules = decisiveRules.map((rule) => (purposeText(rule) ? `${rule} (${purposeText(rule)})` : rule));
  return rules.length > 0 ? `, because of ${listOf(rules)}` : '';
}

function ruleTable(diff: Diff, rules: readonly string[]): Content {
  const cell = ({ does, method }: ReturnType<typeof ruleOnSide>): Markup =>
    html`<td>${does}<small>${method}</small></td>`;
  const rows = rules.map(
    (rule) => html`<tr><th scope="row">${rule}<small>${purposeText(rule)}</small></th>
      ${SIDES.map((side) => cell(ruleOnSide(rule, diff[side].config)))}</tr>`,
  );
  return rows.length > 0 && table(['Changed rule', ...captionsOf(diff)], rows);
}

function leaderRows(diff: Diff): Markup[] {
  const [left, right] = SIDES.map((side) => leaderFacts(diff[side], `${side}/`));
  return Object.keys(left).map(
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
    return result ? [verdictCell(result, prefix), remarks(result, prefix)] : 'not checked';
  };
  return [...names].map(
    (name) => html`<tr><th scope="row">${name} ${changed.includes(name) && html`<mark>changed</mark>`}</th>
      ${SIDES.map((side) => html`<td>${cell(diff[side], name, `${side}/`)}</td>`)}</tr>`,
  );
}
