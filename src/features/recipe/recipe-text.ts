import type { LiveRecipeRun, RecipeDocument, RecipeReport } from '../../documents/recipe-schema.js';
import { boundsOf, recipeStory } from '../../recipes/story.js';
import { factList, html, table } from '../../render/html/markup.js';
import { drawPage, storyPage } from '../../render/html/page.js';
import { playerOf } from '../../render/html/player.js';
import { storyText } from '../../render/text.js';
import { columns, factLines } from '../../text/columns.js';
import { sectionsText } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, listOf } from '../../text/wording.js';
import { type ReportStyle, stopText } from '../check/text/report-text.js';
import { verdictCell } from '../check/text/report-view.js';

/** A trace step by step, or a report with its first counterexample. */
export function renderRecipeText(document: RecipeDocument, { out, color }: ReportStyle = {}): string {
  if (document.format === 'flecheck-recipe-trace') return storyText(recipeStory(document), { color });
  const { config, properties, live } = document;
  const rows = properties.map(({ name, verdict, fails, trace }) => [
    `  ${fails ? verdict.toUpperCase() : verdict}`,
    name,
    trace ? `in ${counted(trace.steps.length, 'step')}` : '',
  ]);
  const failures = properties.filter(({ fails }) => fails);
  const shown = (failures.find(({ name }) => name === live?.property) ?? failures[0])?.trace;
  const files = failures.map(({ name }) => shellWord(`${out?.replace(/\/+$/, '')}/${name}.trace.json`));
  const ending = [
    searchText(document),
    conclusionOf(document),
    ...(live ? [liveText(live)] : []),
    ...(out === undefined ? [] : files.map((file) => `Step through it: flecheck show ${file}`)),
  ];
  const findings = sectionsText([factLines(boundsOf(config)), columns(rows)]);
  return `${findings}\n\n${shown ? `${renderRecipeText(shown, { color })}\n` : ''}${sectionsText([ending])}\n`;
}

/** One page that needs nothing else. That of a report opens on the verdicts. */
export function renderRecipeHtml(document: RecipeDocument): string {
  if (document.format === 'flecheck-recipe-trace') return storyPage(recipeStory(document));
  const { config, properties, live } = document;
  const rows = properties.map(
    (result) =>
      html`<tr><th scope="row">${result.name}</th><td>${verdictCell(result)}</td><td>${result.claim}</td></tr>`,
  );
  const players = properties.flatMap(({ name, trace }) =>
    trace ? [playerOf(name, recipeStory(trace))] : [],
  );
  const overview = html`${table(['Property', 'Verdict', 'Claim'], rows)}
    <h2>What was searched</h2>
    ${factList({ ...boundsOf(config), Search: searchText(document), Live: live && liveText(live) })}`;
  const vocabulary = players[0]?.runs[0].story.vocabulary;
  return drawPage({ title: conclusionOf(document), overview, players, vocabulary });
}

function searchText({ stats: { states, transitions, seconds }, reductions }: RecipeReport): string {
  const size = `${states.toLocaleString('en')} states and ${transitions.toLocaleString('en')} transitions`;
  return `${size}, in ${seconds.toFixed(1)} s. Reductions: ${reductions.join(', ') || 'none'}.`;
}

function conclusionOf({ properties, stoppedBy }: RecipeReport): string {
  const failed = properties.filter(({ fails }) => fails).map(({ name }) => `${name} is violated`);
  const stop =
    stoppedBy === 'violation' ? 'stopped, since its states have no end' : stoppedBy && stopText(stoppedBy);
  if (failed.length > 0) return `FAIL: ${listOf(failed)}${stop ? `; the search ${stop}` : ''}.`;
  return stop ? `NO ANSWER: the search ${stop}.` : 'PASS: no violation within these bounds.';
}

function liveText({ version, property, steps, reproduced, why }: LiveRecipeRun): string {
  if (property === null) return `Nothing was played on ZooKeeper ${version}: ${why}.`;
  return reproduced
    ? `REPRODUCED: real servers of ZooKeeper ${version} took all ${counted(steps, 'step')} that violate ${property}.`
    : `NOT REPRODUCED on ZooKeeper ${version}: ${why}.`;
}
