// Each kind of step and of arrow has a shape of its own, so that colour only repeats what the shape says.

import type { ArrowKind, Mark, Story } from '../story.js';
import { html, type Markup } from './markup.js';

const MARKS: Record<Mark, { means: string; shape: Markup }> = {
  start: { means: 'start', shape: html`<path class="solid" d="M-7-5h14l-7 12z"/>` },
  step: { means: 'step', shape: html`<circle class="solid" r="4"/>` },
  timer: { means: 'timer', shape: html`<circle r="7.5"/><path class="line" d="M0-4.5V0l3.5 2"/>` },
  disk: {
    means: 'disk write',
    shape: html`<path d="M-7-5v10a7 3 0 0 0 14 0v-10z"/><ellipse cy="-5" rx="7" ry="3"/>`,
  },
  write: { means: 'client write', shape: html`<path d="M-7-7h14v14h-14zM-4 0h8M0-4v8"/>` },
  'give-up': { means: 'give-up', shape: html`<path d="M0-10l10 10-10 10-10-10zM0-5v6M0 3v2"/>` },
  crash: { means: 'crash', shape: html`<path class="cross" d="M-7-7l14 14M7-7l-14 14"/>` },
  wipe: { means: 'lost disk', shape: html`<path d="M-8-8h16v16h-16zM-8-8l16 16M8-8l-16 16"/>` },
  operator: {
    means: 'operator',
    shape: html`<path d="M0-10l9 5v10l-9 5-9-5v-10z"/><circle class="solid" r="2.5"/>`,
  },
  queue: { means: 'out of a queue', shape: html`<path d="M-5-5h10v10h-10zM-5-1.7h10M-5 1.7h10"/>` },
  fault: { means: 'connection fault', shape: html`<path class="solid" d="M3-9l-9 10h5l-2 8 9-10h-5z"/>` },
};

const ARROWS: Record<ArrowKind, string> = {
  delivered: 'message',
  again: 'repeated',
  late: 'overtaken',
  stray: 'from nowhere',
  lost: 'lost',
  packet: 'packet',
  dial: 'dial',
  cut: 'no connection',
};

export function drawMark(mark: Mark, x: number, y: number): Markup {
  return html`<use href="#mark-${mark}" class="mark ${mark}" x="${x}" y="${y}"/>`;
}

export const SYMBOLS = html`<svg class="symbols" aria-hidden="true"><defs>
  ${Object.entries(MARKS).map(([name, { shape }]) => html`<g id="mark-${name}">${shape}</g>`)}
  ${['plain', 'current', 'odd', 'packet'].map(
    (name) => html`<marker id="head-${name}" class="head ${name}" markerUnits="userSpaceOnUse" markerWidth="9"
      markerHeight="8" refX="7" refY="4" orient="auto"><path d="M0 0l9 4-9 4z"/></marker>`,
  )}
  <marker id="head-lost" class="head lost" markerUnits="userSpaceOnUse" markerWidth="10" markerHeight="10"
    refX="5" refY="5"><path d="M1.5 1.5l7 7M8.5 1.5l-7 7"/></marker>
</defs></svg>`;

/** Explains only the lifelines, kinds of arrow and marks that these stories use. */
export function legend(stories: readonly Story[]): Markup {
  const { lifelines = {}, arrows } = stories[0].vocabulary ?? {};
  const used = new Set<string>(
    stories
      .flatMap(({ steps }) => steps)
      .flatMap(({ actor, cells, arrows = [] }) => [
        ...cells.flatMap(({ lifeline = 'thin', mark = actor ? 'step' : '' }) => [lifeline, mark]),
        ...arrows.map(({ kind = 'delivered' }) => kind),
      ]),
  );
  const entry = (name: string, means: string, sample: Markup): Markup | false =>
    used.has(name) && html`<li><svg aria-hidden="true">${sample}</svg>${means}</li>`;
  return html`<ul class="legend" aria-label="Legend">
    ${Object.entries(lifelines).map(([look, means]) => entry(look, means, html`<path class="life ${look}" d="M15 0v22"/>`))}
    ${Object.entries({ ...ARROWS, ...arrows }).map(([kind, means]) =>
      entry(kind, means, html`<g class="arrow ${kind}"><path d="M1 11h23"/></g>`),
    )}
    ${Object.entries(MARKS).map(([mark, { means }]) => entry(mark, means, drawMark(mark as Mark, 15, 11)))}
  </ul>`;
}
