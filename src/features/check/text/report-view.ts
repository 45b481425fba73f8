import { tracesOf } from '../../../documents/document.js';
import type { PropertyResult, Report } from '../../../documents/report-schema.js';
import type { TraceStep } from '../../../documents/trace-schema.js';
import {
  type Content,
  factList,
  html,
  linkTo,
  listSection,
  type Markup,
  table,
} from '../../../render/html/markup.js';
import { counted } from '../../../text/wording.js';
import { causeTitle, MORE_CAUSES, mayHideCauses, shownCauses } from './causes-text.js';
import { hasRestarts, orderPatterns } from './orders-text.js';
import { boundsOf, leadersOf, notesOf, type Stage, searchText } from './report-text.js';
import { unreachedSummary } from './unreached-text.js';
import { adviceOf } from './upgrade-text.js';

export function reportOverview(report: Report): Markup {
  const { config, properties, warnings, outcomes = [] } = report;
  const rows = properties
    .toSorted((a, b) => Number(b.fails) - Number(a.fails))
    .map(
      (result) => html`<tr><th scope="row">${result.name}</th><td>${verdictCell(result)}</td>
        <td>${result.claim}${remarks(result)}</td></tr>`,
    );
  return html`
    ${factList(leaderFacts(report))}
    ${table(['Property', 'Verdict', 'Claim'], rows)}
    ${ordersSection(report)}${upgradeSection(report)}${listSection('Warnings', warnings)}
    <h2>What was searched</h2>
    ${factList({ ...boundsOf(config), Search: searchText(report) })}
    ${listSection('Notes', notesOf(report))}
    ${unreachedSection(report)}
    ${outcomeList(counted(outcomes.length, 'outcome'), outcomes)}`;
}

function ordersSection({ orders = [] }: Report): Content {
  return (
    hasRestarts(orders) &&
    html`<h2>Orders of the restarts</h2>${factList(orderPatterns(orders))}<small>* is the rest in any order.</small>`
  );
}

function upgradeSection(report: Report): Content {
  if (!report.notChecked) return false;
  const { says, steps, choices } = adviceOf(report);
  const items = (steps ?? choices)?.map((item) => html`<li>${item}</li>`);
  return html`<h2>The order to follow</h2><p>${says}</p>
    ${items && (steps ? html`<ol>${items}</ol>` : html`<ul>${items}</ul>`)}
    ${listSection('Not checked', report.notChecked)}`;
}

/** A property's result in the report of any protocol. */
type Judged = Pick<PropertyResult, 'name' | 'verdict' | 'fails'> & {
  readonly trace?: { readonly steps: readonly unknown[] };
};

/** `prefix` is what the names of this report's traces begin with. */
export function verdictCell({ name, verdict, fails, trace }: Judged, prefix = ''): Markup {
  const signs = { holds: '✓', violated: '✕', possible: '◇', unreachable: '–', incomplete: '?' };
  const badge = html`<span class="verdict ${fails ? 'violated' : verdict}">${fails ? '✕' : signs[verdict]} ${verdict}</span>`;
  return trace
    ? html`<a class="to-trace" href="${linkTo(prefix + name)}">${badge} <u>${counted(trace.steps.length, 'step')}</u></a>`
    : badge;
}

export function remarks(result: PropertyResult, prefix = ''): Markup {
  const { name, note, vacuous } = result;
  const causes = shownCauses(result).map((cause, at) => {
    const link = linkTo(prefix + (at === 0 ? name : `${name}/${cause.name}`));
    return html`<small>Cause: <a href="${link}">${causeTitle(cause)}</a>. ${cause.says}</small>`;
  });
  return html`${note && html`<small>${note}</small>`}${causes}${mayHideCauses(result) && html`<small>${MORE_CAUSES}</small>`}${vacuous && html`<small>Could not have failed: ${vacuous}</small>`}`;
}

/** Each leader links to the step that makes it one. A report with no `leaderTraces` may have it in another trace. */
export function leaderFacts(report: Report, prefix = ''): Record<string, Content> {
  const { config, leaderTraces, stoppedBy } = report;
  const traces = tracesOf(report);
  const beginsLed =
    leaderTraces && !stoppedBy && (config.change ?? config.nextRules ?? config.from) !== undefined;
  const chip = (stage: Stage, id: number): Markup => {
    const own = traces.filter(({ name }) => name === `${stage}/${id}`);
    for (const { name, trace } of [...own, ...traces]) {
      const at = trace.steps.findLastIndex((step) => makesLeader(step, stage, id));
      if (at >= 0) return html`<a class="chip" href="${linkTo(prefix + name, at + 1)}">server ${id}</a>`;
    }
    return html`<span class="chip">server ${id}${beginsLed && ', only as leader at the start'}</span>`;
  };
  return Object.fromEntries(
    leadersOf(report).map(({ label, stage, ids, caveat }) => [
      label,
      [ids.length > 0 ? ids.map((id) => chip(stage, id)) : 'nobody', caveat],
    ]),
  );
}

function makesLeader({ event, server, peer, servers }: TraceStep, stage: Stage, id: number): boolean {
  if (stage === 'established') return event?.kind === 'established' && (peer ?? server) === id;
  return (
    event?.kind === 'decided' &&
    server === id &&
    servers.some((one) => one.id === id && one.state === 'LEADING')
  );
}

/** Only a search that covered its bounds can say what a branch needs. */
export function unreachedSection({ unreached, stoppedBy }: Report, where = ''): Content {
  const isExhaustive = !stoppedBy;
  const rows = unreached.map(
    ({ does, needs }) => html`<tr><td>${does}</td>${isExhaustive && html`<td>${needs}</td>`}</tr>`,
  );
  return (
    rows.length > 0 &&
    html`<details><summary>${where}${unreachedSummary(unreached, isExhaustive)}</summary>
      ${table(isExhaustive ? ['Branch', 'Needs'] : ['Branch'], rows)}</details>`
  );
}

export function outcomeList(summary: string, outcomes: readonly string[]): Content {
  const items = outcomes.map((outcome) => html`<li><code>${outcome}</code></li>`);
  return (
    items.length > 0 &&
    html`<details><summary>${summary}</summary><small>Each part is SERVER:STATE/ROUND/LEADER.</small><ul>${items}</ul></details>`
  );
}
