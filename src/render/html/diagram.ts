import { CYCLE_BEGINS, cycleEndText } from '../phrases.js';
import type { Column, Step, Story } from '../story.js';
import { anchor, drawArrow, type Side } from './arrows.js';
import { type Grid, gridOf, LAYOUTS, type Row } from './grid.js';
import { html, type Markup } from './markup.js';
import { drawMark } from './symbols.js';

export interface Run {
  readonly story: Story;
  /** Tells it from the run beside it. */
  readonly caption?: string;
  /** Said in place of the next step, which only the run beside it has. */
  readonly ending?: string;
}

/** A list of steps, which reads well without the picture, and the picture laid over its left part. */
export function drawDiagram({ story, caption, ending }: Run, keyStep?: number): Markup {
  const { columns, steps, cycle } = story;
  const names = columns.map(({ name }) => name);
  const rows: Row[] = steps.map(({ sentence, milestones = [] }, number) => ({
    sentence,
    milestones: number === cycle?.from ? [...milestones, `↻ ${CYCLE_BEGINS}`] : milestones,
  }));
  if (ending) rows.push({ sentence: ending, milestones: [] });
  const wide = gridOf(names, rows, caption ? LAYOUTS.paired : LAYOUTS.alone);
  const narrow = gridOf(names, rows, LAYOUTS.narrow);
  const sizes = (name: string, size: (grid: Grid) => number): string =>
    `--wide-${name}:${size(wide)}px;--narrow-${name}:${size(narrow)}px;`;
  const divider = (text: string): Markup => html`<li class="milestone"><p>${text}</p></li>`;
  const items = rows.map(({ sentence, milestones }, number) => {
    const kinds = [number === keyStep && 'key', cycle && number >= cycle.from && 'cycle'].filter(Boolean);
    const height = sizes('height', ({ rowHeights }) => rowHeights[number]);
    return html`${milestones.map(divider)}<li data-step="${number}" class="${kinds.join(' ')}" style="${height}"><b>${number}</b><p>${sentence}</p></li>`;
  });
  const heading = ({ name, kind, subtitle }: Column): Markup =>
    html`<span style="${sizes('x', ({ x }) => x(name))}">${kind && wide.lane >= 72 && html`<i>${kind} </i>`}${name}${subtitle && html`<small style="max-width:${wide.lane - 4}px" title="${subtitle}">${subtitle}</small>`}</span>`;

  const widths = sizes('lanes', ({ width }) => width) + sizes('least', ({ leastWidth }) => leastWidth);
  return html`<div class="run" style="${widths}">
    <div class="lanes">${columns.map(heading)}${caption && html`<h2>${caption}</h2>`}</div>
    <div class="steps">
      <ol>${items}${cycle && divider(`↻ ${cycleEndText(cycle)}`)}</ol>
      ${drawPicture(story, wide, true)}${drawPicture(story, narrow, false)}
    </div>
  </div>`;
}

function drawPicture({ columns, steps }: Story, grid: Grid, hasWords: boolean): Markup {
  const height = grid.bottoms[steps.length - 1];
  // What each step changes in each column. The start state changes nothing.
  const tags = steps.map(({ cells }, number) =>
    cells.map(({ text, changes = [] }, lane) =>
      number === 0 || text === steps[number - 1].cells[lane].text ? changes : [text, ...changes],
    ),
  );
  const arrows = steps.flatMap(({ arrows = [] }, number) =>
    arrows.map((arrow) => drawArrow(arrow, number, tags[number].flat().length > 0, grid)),
  );

  /** One stroke for each stretch in which the lifeline looks the same. */
  const drawLifeline = ({ name }: Column, lane: number): Markup[] =>
    steps
      .map(({ cells }, number) => ({ y: number && grid.y(number), look: cells[lane].lifeline ?? 'thin' }))
      .filter(({ look }, at, all) => look !== all[at - 1]?.look)
      .map(
        ({ y, look }, at, all) =>
          html`<path class="life ${look}" d="M${grid.x(name)} ${y}V${all[at + 1]?.y ?? height}"/>`,
      );

  /** A step's mark on each lifeline, and beside it what changed there, on the side that no arrow is on. */
  const drawChanges = (step: Step, number: number): Markup[] =>
    columns.map(({ name }, lane) => {
      const isActor = name === step.actor;
      const { mark = isActor && 'step', lifeline = 'thin' } = step.cells[lane];
      const [x, y] = [grid.x(name), grid.y(number)];
      const other = isActor ? peerOf(step) : step.actor;
      const side: Side = other !== undefined && grid.x(other) > x ? -1 : 1;
      const words = tags[number][lane].map(
        (tag, at, { length }) =>
          html`<text class="tag ${lifeline}" x="${x + side * 13}" y="${y + 4 + 12 * at - 6 * (length - 1)}" ${anchor(side)}>${tag}</text>`,
      );
      return html`${mark && drawMark(mark, x, y)}${hasWords && words}`;
    });

  return html`<svg class="${hasWords ? 'wide' : 'narrow'}" width="${grid.width}" height="${height}" aria-hidden="true">
    ${columns.map(drawLifeline)}
    ${arrows.map(([line]) => line)}${hasWords && arrows.map(([, label]) => label)}
    ${steps.map(drawChanges)}
  </svg>`;
}

function peerOf({ actor, peer, arrows = [] }: Step): string | undefined {
  const arrow = arrows.find(({ kind }) => kind !== 'lost');
  return peer ?? (arrow?.from === actor ? arrow?.to : arrow?.from);
}
