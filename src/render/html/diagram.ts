import type { Trace, TraceServer } from '../../documents/trace-schema.js';
import { MILESTONES, openingOf, type Scene, scenesOf } from '../../ensemble/wording/scenes.js';
import { changesOf } from '../../ensemble/wording/server-text.js';
import { loopEndText } from '../../ensemble/wording/summary.js';
import { anchor, arrowsOf, drawArrows, type Side } from './arrows.js';
import { type Grid, gridOf, LAYOUTS } from './grid.js';
import { html, type Markup } from './markup.js';
import { drawMark, markOf } from './symbols.js';

export const OPENING_TEXT = 'Every server is down, on the disk that it starts with';

export interface Diagram {
  readonly markup: Markup;
  /** The marks, kinds of arrow and states in it, for the legend. */
  readonly used: readonly string[];
}

export interface Run {
  readonly trace: Trace;
  /** Tells it from the run beside it. */
  readonly caption?: string;
  /** Said in place of the next step, which only the run beside it has. */
  readonly ending?: string;
  /** What its last step leaves different from the run beside it, which a server's card may not show. */
  readonly lastDetails?: readonly string[];
}

/** A list of steps, which reads well without the picture, and the picture laid over its left part. */
export function drawDiagram({ trace, caption, ending }: Run, keyStep?: number): Diagram {
  const opening = openingOf(trace);
  const ids = opening.map(({ id }) => id);
  const scenes = scenesOf(trace);
  const texts = [OPENING_TEXT, ...scenes.map(({ reason }) => reason), ...(ending ? [ending] : [])];
  const [wide, narrow] = [caption ? LAYOUTS.paired : LAYOUTS.alone, LAYOUTS.narrow].map((layout) => {
    const grid = gridOf(ids, scenes, texts, layout);
    return { ...grid, name: layout.name, arrows: scenes.flatMap((scene) => arrowsOf(scene, grid)) };
  });
  const sizes = (name: string, size: (grid: Grid) => number): string =>
    `--wide-${name}:${size(wide)}px;--narrow-${name}:${size(narrow)}px;`;
  const row = (number: number): Markup => {
    const kinds = [number === keyStep && 'key', number > (trace.loop ?? Infinity) && 'cycle'].filter(Boolean);
    const height = sizes('height', ({ rowHeights }) => rowHeights[number]);
    return html`<li data-step="${number}" class="${kinds.join(' ')}" style="${height}"><b>${number}</b><p>${texts[number]}</p></li>`;
  };
  const divider = (text: string): Markup => html`<li class="milestone"><p>${text}</p></li>`;
  const heading = (id: number): Markup => {
    const kind = trace.config.observers.includes(id) ? 'observer' : 'server';
    return html`<span style="${sizes('x', ({ x }) => x(id))}">${wide.lane >= 72 && html`<i>${kind} </i>`}${id}</span>`;
  };
  const picture = (grid: typeof wide): Markup => {
    const hasWords = grid === wide;
    return html`<svg class="${grid.name}" width="${grid.width}" height="${grid.height}" aria-hidden="true">
      ${opening.map((server, lane) => lifeline(server, lane, scenes, grid))}
      ${drawArrows(grid.arrows, hasWords)}
      ${scenes.map((scene) => ids.map((_, lane) => drawChange(scene, lane, grid, hasWords)))}
    </svg>`;
  };

  const widths = sizes('lanes', ({ width }) => width) + sizes('least', ({ leastWidth }) => leastWidth);
  const markup = html`<div class="run" style="${widths}">
    <div class="lanes">${ids.map(heading)}${caption && html`<h2>${caption}</h2>`}</div>
    <div class="steps">
      <ol>
        ${row(0)}
        ${scenes.map(({ number, milestones }) => [
          milestones.map((name) => divider(`${name === 'loop' ? '↻ ' : ''}${MILESTONES[name]}`)),
          row(number),
        ])}
        ${trace.loop !== undefined && divider(`↻ ${loopEndText(trace.loop)}`)}
        ${ending && row(scenes.length + 1)}
      </ol>
      ${[wide, narrow].map(picture)}
    </div>
  </div>`;
  const used = scenes.flatMap((scene) =>
    scene.after.flatMap(({ state }, lane) => [state, markOf(scene, lane) ?? 'step']),
  );
  return { markup, used: ['DOWN', ...used, ...wide.arrows.map(({ kind }) => kind)] };
}

/** One stroke for each stretch that the server spends in one state. */
function lifeline({ id, state }: TraceServer, lane: number, scenes: readonly Scene[], grid: Grid): Markup[] {
  const turns = scenes
    .filter(({ before, after }) => before[lane].state !== after[lane].state)
    .map(({ number, after }) => ({ y: grid.y(number), state: after[lane].state }));
  return [{ y: 0, state }, ...turns].map(
    (turn, at) =>
      html`<path class="life ${turn.state}" d="M${grid.x(id)} ${turn.y}V${turns[at]?.y ?? grid.height}"/>`,
  );
}

/** A step's mark on one lifeline, and beside it what changed there, on the side that no arrow is on. */
function drawChange(scene: Scene, lane: number, grid: Grid, hasWords: boolean): Markup {
  const { step, number } = scene;
  const [before, after] = [scene.before[lane], scene.after[lane]];
  const [x, y] = [grid.x(after.id), grid.y(number)];
  const other = step.message?.from ?? (after.id === step.server ? step.peer : step.server);
  const side: Side = other !== undefined && grid.x(other) > x ? -1 : 1;
  const tags = hasWords ? changesOf(before, after) : [];
  const mark = markOf(scene, lane);
  return html`${mark && drawMark(mark, x, y)}${tags.map(
    (tag, at) =>
      html`<text class="tag ${after.state}" x="${x + side * 13}" y="${y + 4 + 12 * at - 6 * (tags.length - 1)}" ${anchor(side)}>${tag}</text>`,
  )}`;
}
