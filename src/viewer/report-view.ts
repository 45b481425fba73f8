import type { PropertyResult, Report } from '../trace/report-schema.js';
import { ensembleText, rulesText } from '../trace/summary.js';
import type { TraceServer } from '../trace/trace-schema.js';
import { counted, listOf, zxidText } from '../trace/wording.js';
import { type Content, factList, html, linkTo, type Markup } from './markup.js';

export function reportTitle({ properties, complete }: Report): string {
  const failing = properties.filter(({ fails }) => fails).length;
  if (failing > 0) return counted(failing, 'property fails', 'properties fail');
  const isAnswered = complete && properties.every(({ verdict }) => verdict !== 'incomplete');
  return isAnswered ? 'No property fails within these bounds' : 'No answer: the search is incomplete';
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
    ${listSection('Warnings', warnings)}
    <h2>What was searched</h2>
    ${factList({ Rules: rulesText(config), ...boundFacts(report), Search: searchText(report) })}
    ${listSection('Notes', [...notes, ...reductions.fallbacks])}
    ${unreachedSection('Rules that the search never reached', report)}
    ${listSection('Outcomes', outcomes.map(code))}`;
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

export function stopNotice({ complete, stoppedBy }: Report, whose = 'The'): Content {
  const cause = stoppedBy ? ` (${stoppedBy})` : '';
  return (
    !complete &&
    html`<p class="callout bad">${whose} search stopped early${cause}, so more may be possible.</p>`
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

export function boundFacts({ config }: Report): Record<string, Content> {
  const { zxids, epochs, acceptedEpochs, committed, leaderLost, from, budgets, network } = config;
  const start = [
    from === undefined &&
      (zxids === 'all' ? 'every order of zxids' : `zxids ${zxids.map(zxidText).join(', ')}`),
    from !== undefined && `the end of ${from}`,
    epochs && `epochs ${epochs.join(', ')}`,
    acceptedEpochs && `accepted epochs ${acceptedEpochs.join(', ')}`,
    committed && `${zxidText(committed)} is committed`,
    leaderLost !== undefined && `leader ${leaderLost} is lost`,
  ];
  const faults = budgets && [
    counted(budgets.crashes, 'crash', 'crashes'),
    counted(budgets.giveUps, 'give-up'),
    counted(budgets.writes, 'write'),
    counted(budgets.wipes, 'lost disk'),
  ];
  return {
    Servers: ensembleText(config),
    Start: start.filter(Boolean).join('; '),
    Faults: faults && `up to ${listOf(faults)}`,
    Network: network === 'any' ? 'any: it loses, repeats, delays and reorders' : 'fifo: it only delays',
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
