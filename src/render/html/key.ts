// A page is sent on alone, so it explains its own notation.
import type { Facts, Vocabulary } from '../story.js';
import { html, type Markup } from './markup.js';

const KEYS = {
  '→ ↓ j, ← ↑ k': 'The next step, the previous step.',
  'Page Down, Page Up': 'Ten steps on or back.',
  'Home, End': 'The start, the last step.',
  Space: 'Play or pause.',
  'Shift and an arrow': 'Scroll the summary and the diagram, and stay at this step.',
  s: 'The other side of a diff, where only one fits.',
  '?': 'This key.',
  Escape: 'Close this key, or go back to the verdicts.',
};

const list = (entries: Facts): Markup =>
  html`<dl>${Object.entries(entries).map(([sign, means]) => html`<dt><code>${sign}</code></dt><dd>${means}</dd>`)}</dl>`;

export const KEY_BUTTON = html`<button type="button" popovertarget="key" title="Notation and keyboard (?)">Key</button>`;

export function drawKey({
  notation,
  node = 'node',
  faintArrow = 'nothing in the diagram',
}: Vocabulary = {}): Markup {
  const signs = {
    '•': 'On a card: this step changed the value. Point at it for the old one.',
    '●': `On a lifeline: this ${node} takes the step. An arrow to it is faint if it changes ${faintArrow}.`,
    '▸': 'The step that the trace was written for.',
    '≠': 'It differs between the two runs of a diff.',
  };
  return html`<section id="key" popover tabindex="0" autofocus aria-label="Key">
    <button type="button" popovertarget="key">Close</button>
    <h2>Notation</h2>${list({ ...notation, ...signs })}<h2>Keyboard</h2>${list(KEYS)}
  </section>`;
}
