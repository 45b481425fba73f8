import { oddityOf } from '../phrases.js';
import type { Arrow } from '../story.js';
import type { Grid } from './grid.js';
import { html, type Markup } from './markup.js';

/** An arrow stops this short of a lifeline, to leave room for the step's mark. */
const GAP = 9;

interface Shape {
  readonly path: string;
  readonly label?: { readonly text: string; readonly x: number; readonly y: number; readonly side: Side };
}

/** -1 is the left of a lifeline, and 1 its right. */
export type Side = -1 | 1;

/**
 * An arrow of the step with this number, in two parts, since labels go on top of every line. A delivery is
 * drawn faintly if the step changes no cell, so that those which matter stand out.
 */
export function drawArrow(
  arrow: Arrow,
  step: number,
  changesCell: boolean,
  grid: Grid,
): [line: Markup, label?: Markup] {
  const { kind = 'delivered', sentAt = step, isQueued } = arrow;
  const isLevel = (kind === 'packet' && sentAt === step) || kind === 'dial' || kind === 'cut';
  const isLost = kind === 'lost';
  const isQuiet = !(isLevel || kind === 'packet' || isLost || isQueued || changesCell);
  const { path, label } = (isLost ? lostShape : isLevel ? levelShape : deliveryShape)(arrow, step, grid);
  const part = (shape: Markup): Markup =>
    html`<g class="arrow ${kind}${isQuiet && ' quiet'}" data-sent="${sentAt}"${!isLost && html` data-step="${step}"`}>${shape}</g>`;
  return [
    part(html`<path d="${path}"/>`),
    label && part(html`<text x="${label.x}" y="${label.y}" ${anchor(label.side)}>${label.text}</text>`),
  ];
}

export function anchor(side: Side): Markup {
  return html`text-anchor="${side < 0 ? 'end' : 'start'}"`;
}

/** It bends to arrive level, so that its head and label can be read however long it was under way. */
function deliveryShape(arrow: Arrow, step: number, grid: Grid): Shape {
  const { from, to, label, kind, sentAt = step } = arrow;
  const [x1, y1, x2, y2] = [grid.x(from), grid.y(sentAt), grid.x(to), grid.y(step)];
  const side = x1 > x2 ? 1 : -1;
  const tip = x2 + side * GAP;
  const bend = Math.round(grid.lane / 3);
  let path = `M${x1} ${y1}C${x1 - side * bend} ${y1 + 14} ${x2 + side * (2 * bend + 4)} ${y2} ${tip} ${y2}`;
  const loop = Math.max(16, bend + 4);
  if (from === to) path = `M${x1} ${y1}C${x1 - loop / 2} ${y1 + 12} ${x1 - loop} ${y2} ${tip} ${y2}`;
  if (kind === 'stray') path = `M${x2 + side * 2 * bend} ${y2}H${tip}`;
  const text = oddityOf(arrow) ? `${label}, ${kind}` : label;
  return { path, label: { text, x: x2 + side * 11, y: y2 + 14, side } };
}

function levelShape({ from, to, label: text }: Arrow, step: number, grid: Grid): Shape {
  const [x1, x2, y] = [grid.x(from), grid.x(to), grid.y(step)];
  const side = x1 > x2 ? 1 : -1;
  // An arrow to its own sender turns on the right of the lifeline.
  if (from === to)
    return { path: `M${x1} ${y - 9}h8a8 8 0 0 1 0 16h-6`, label: { text, x: x1 + 20, y: y + 3, side: 1 } };
  return { path: `M${x1} ${y}H${x2 + side * GAP}`, label: { text, x: x2 + side * 11, y: y - 6, side } };
}

/** It ends in a cross just short of the lifeline that it was meant for. */
function lostShape({ from, to }: Arrow, step: number, grid: Grid): Shape {
  const [x1, x2, y] = [grid.x(from), grid.x(to), grid.y(step)];
  const side = x1 > x2 ? 1 : -1;
  return { path: `M${x1} ${y}Q${x1 - side * (x1 === x2 ? -4 : 8)} ${y + 15} ${x2 + side * 16} ${y + 15}` };
}
