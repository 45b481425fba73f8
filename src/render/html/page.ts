import { createHash } from 'node:crypto';
import { type FlecheckDocument, tracesOf } from '../../documents/document.js';
import { conclusionOf } from '../../features/check/text/report-text.js';
import { reportOverview } from '../../features/check/text/report-view.js';
import { differencePlayer, diffOverview, diffTitle } from '../../features/diff/text/diff-view.js';
import { KEY, KEY_BUTTON } from './key.js';
import { html, type Markup } from './markup.js';
import { PAGE_SCRIPT } from './page-script.js';
import { drawPlayer, type Player, tracePlayer } from './player.js';
import { DIAGRAM_STYLE } from './style-diagram.js';
import { LAYOUT_STYLE } from './style-layout.js';
import { THEME_STYLE } from './style-theme.js';
import { SYMBOLS } from './symbols.js';

interface Contents {
  readonly title: string;
  readonly overview?: Markup;
  readonly players: readonly Player[];
}

/** One page that needs nothing else. Its policy forbids every request, and every script but its own. */
export function renderHtml(document: FlecheckDocument): string {
  const { title, overview, players } = contentsOf(document);
  const digest = createHash('sha256').update(PAGE_SCRIPT).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${digest}'; style-src 'unsafe-inline'; img-src data:`;
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>${title} - flecheck</title>
      <style>${{ source: THEME_STYLE + LAYOUT_STYLE + DIAGRAM_STYLE }}</style>
    </head>
    <body>
      ${SYMBOLS}
      <main>
        ${overview && html`<section class="overview" data-view=""><header><h1 tabindex="-1">${title}</h1>${KEY_BUTTON}</header>${overview}</section>`}
        ${players.map(drawPlayer)}
      </main>
      ${KEY}
      <script>${{ source: PAGE_SCRIPT }}</script>
    </body>
    </html>
`.source;
}

function contentsOf(document: FlecheckDocument): Contents {
  if (document.format === 'flecheck-trace') {
    const player = tracePlayer('', document);
    return { title: player.title, players: [player] };
  }
  // A diff's own two traces, which lie at its top level, are shown together.
  const players = tracesOf(document)
    .filter(({ path }) => path.length > 1)
    .map(({ name, title, trace }) => ({ ...tracePlayer(name, trace), ...(title && { title }) }));
  if (document.format === 'flecheck-report')
    return { title: conclusionOf(document), overview: reportOverview(document), players };
  const difference = differencePlayer(document);
  return {
    title: diffTitle(document),
    overview: diffOverview(document, difference),
    players: [
      ...(difference ? [difference] : []),
      ...players.map((player) => ({
        ...player,
        title: `${player.title} on the ${player.view.split('/')[0]}`,
      })),
    ],
  };
}
