import { whyNoQuorum } from '../trace/no-quorum.js';
import { orderPatterns } from '../trace/orders-text.js';
import type { PropertyResult, Report } from '../trace/report-schema.js';
import { boundsOf, leaderlessText, resultOf, stopText, unconfirmedText } from '../trace/report-text.js';
import type { TraceServer } from '../trace/trace-schema.js';
import { counted, listOf } from '../trace/wording.js';
import { type Content, factList, html, linkTo, type Markup } from './markup.js';

export function reportTitle(report: Report): string {
  const failing = report.properties.filter(({ fails }) => fails);
  return {
    failed: counted(failing.length, 'property fails', 'properties fail'),
    passed: passTitle(report),
    incomplete: 'No answer: the search is incomplete',
  }[resultOf(report)];
}

function passTitle(report: Report): string {
  if (whyNoQuorum(report)) return 'There is no quorum';
  return leaderlessText(report) ? 'There is never a leader' : 'No violation within these bounds';
}

export function reportOverview(report: Report): Markup {
  const { config, properties, warnings, notes, reductions, outcomes = [] } = report;
  const rows = properties
    .toSorted((a, b) => Number(b.fails) - Number(a.fails))
    .map(
      (result) => html`<tr><td>${verdictCell(result)}</td><th scope="row">${result.name}</th>
        <td>${result.claim}${remarks(result)}</td></tr>`,
    );
  return html`
    ${stopNotice(report)}
    ${factList(leaderFacts(report))}
    ${table(['Verdict', 'Property', 'Claim'], rows)}
    ${ordersSection(report)}${listSection('Warnings', warnings)}
    <h2>What was searched</h2>
    ${factList({ ...boundsOf(config), Search: searchText(report) })}
    ${listSection('Notes', [...unconfirmedText(report), ...notes, ...reductions.fallbacks])}
    ${unreachedSection('Rules that the search never reached', report)}
    ${listSection('Outcomes', outcomes.map(code))}`;
}

function ordersSection({ orders = [] }: Report): Content {
  return (
    orders.length > 0 &&
    html`<h2>Orders of the restarts</h2>${factList(orderPatterns(orders))}<small>* is the rest in any order.</small>`
  );
}

/** `prefix` is what the names of this report's traces begin with. */
export function verdictCell({ name, verdict, fails, trace }: PropertyResult, prefix = ''): Markup {
  const signs = { holds: '✓', violated: '✕', possible: '◇', unreachable: '–', incomplete: '?' };
  const badge = html`<span class="verdict ${fails ? 'violated' : verdict}">${fails ? '✕' : signs[verdict]} ${verdict}</span>`;
  return trace
    ? html`<a class="to-trace" href="${linkTo(prefix + name)}">${badge} <u>${counted(trace.steps.length, 'step')}</u></a>`
    : badge;
}

export function remarks({ note, vacuous }: PropertyResult): Markup {
  return html`${note && html`<small>${note}</small>`}${vacuous && html`<small>Could not have failed: ${vacuous}</small>`}`;
}

export function stopNotice({ stoppedBy }: Report, search = 'The search'): Content {
  return (
    stoppedBy !== null &&
    html`<p class="callout bad">${search} ${stopText(stoppedBy)}, so more may be possible.</p>`
  );
}

/** Each leader links to a step where it gets that far, if a trace of the report has one. */
export function leaderFacts(report: Report, prefix = ''): Record<string, Content> {
  const chips = (ids: readonly number[], hasWon: (server: TraceServer) => boolean): Content => {
    const chip = (id: number): Markup => {
      for (const { name, trace } of report.properties) {
        const at =
          trace?.steps.findIndex(({ servers }) => servers.some((one) => one.id === id && hasWon(one))) ?? -1;
        if (at >= 0) return html`<a class="chip" href="${linkTo(prefix + name, at + 1)}">server ${id}</a>`;
      }
      return html`<span class="chip">server ${id}</span>`;
    };
    return ids.length > 0 ? ids.map(chip) : 'nobody';
  };
  const { possibleLeaders, establishedLeaders } = report;
  return {
    'Can be elected': chips(possibleLeaders, ({ state }) => state === 'LEADING'),
    'Can be established':
      establishedLeaders && chips(establishedLeaders, ({ phase }) => phase === 'established'),
  };
}

function searchText({ stats, reductions }: Report): string {
  const sizes = [
    counted(stats.states, 'state'),
    counted(stats.transitions, 'transition'),
    counted(stats.outcomes, 'outcome'),
  ];
  return `${listOf(sizes)}; reductions: ${reductions.used.join(', ') || 'none'}`;
}

export function unreachedSection(heading: string, { unreached }: Report): Content {
  const rows = unreached.map(({ does, needs }) => html`<tr><td>${does}</td><td>${needs}</td></tr>`);
  return rows.length > 0 && html`<h2>${heading}</h2>${table(['Branch', 'Needs'], rows)}`;
}

export function table(headings: readonly string[], rows: readonly Markup[]): Markup {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  return html`<table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table>`;
}

export function listSection(heading: string, items: readonly Content[]): Content {
  return items.length > 0 && html`<h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

export function code(text: string): Markup {
  return html`<code>${text}</code>`;
}
