import { createHash } from 'node:crypto';
import type { Story, Vocabulary } from '../story.js';
import { drawKey, KEY_BUTTON } from './key.js';
import { html, type Markup } from './markup.js';
import { PAGE_SCRIPT } from './page-script.js';
import { drawPlayer, type Player, playerOf } from './player.js';
import { DIAGRAM_STYLE } from './style-diagram.js';
import { LAYOUT_STYLE } from './style-layout.js';
import { THEME_STYLE } from './style-theme.js';
import { SYMBOLS } from './symbols.js';

interface Contents {
  readonly title: string;
  /** The page opens on this, which links to the players. */
  readonly overview?: Markup;
  readonly players: readonly Player[];
  readonly vocabulary?: Vocabulary;
}

export function storyPage(story: Story): string {
  return drawPage({ title: story.title, players: [playerOf('', story)], vocabulary: story.vocabulary });
}

/** One page that needs nothing else. Its policy forbids every request, and every script but its own. */
export function drawPage({ title, overview, players, vocabulary }: Contents): string {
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
      ${drawKey(vocabulary)}
      <script>${{ source: PAGE_SCRIPT }}</script>
    </body>
    </html>
`.source;
}
