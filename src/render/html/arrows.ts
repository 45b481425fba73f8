import type { Flight } from '../../ensemble/wording/flights.js';
import { dialsOf, oddityOf, type Packet, packetOf, stanceText } from '../../ensemble/wording/message-text.js';
import type { Scene } from '../../ensemble/wording/scenes.js';
import { changesOf } from '../../ensemble/wording/server-text.js';
import type { Grid } from './grid.js';
import { html, type Markup } from './markup.js';
import type { ArrowKind } from './symbols.js';

/** An arrow stops this short of a lifeline, to leave room for the step's mark. */
const GAP = 9;

export interface Arrow {
  readonly kind: ArrowKind;
  /** The numbers of the steps at its two ends. */
  readonly sent: number;
  readonly arrives?: number;
  /** It changes no more than a tally, so it is drawn faintly and those that matter stand out. */
  readonly isQuiet?: boolean;
  readonly path: string;
  readonly label?: { readonly text: string; readonly x: number; readonly y: number; readonly side: Side };
}

/** -1 is the left of a lifeline, and 1 its right. */
export type Side = -1 | 1;

export function arrowsOf(scene: Scene, grid: Grid): Arrow[] {
  const packet = packetOf(scene);
  // On `tcp` a message changes a server only when it is polled, in a later step.
  const isQuiet =
    scene.step.action !== 'receive' &&
    scene.after.every((server, lane) => changesOf(scene.before[lane], server).length === 0);
  return [
    ...(scene.arrival ? [{ ...deliveryArrow(scene.arrival, scene.number, grid), isQuiet }] : []),
    ...(packet ? [levelArrow('packet', packet, scene.number, grid)] : []),
    ...dialsOf(scene).map((dial) => levelArrow(dial.fails ? 'cut' : 'dial', dial, scene.number, grid)),
    ...scene.lost.map((flight) => lostArrow(flight, scene.number, grid)),
  ];
}

/** Labels go on top of every line, so each arrow is drawn in two parts. */
export function drawArrows(arrows: readonly Arrow[], hasWords: boolean): Markup {
  const part = ({ kind, sent, arrives, isQuiet }: Arrow, shape: Markup): Markup => {
    const end = arrives !== undefined && html` data-step="${arrives}"`;
    return html`<g class="arrow ${kind}${isQuiet && ' quiet'}" data-sent="${sent}"${end}>${shape}</g>`;
  };
  const lines = arrows.map((arrow) => part(arrow, html`<path d="${arrow.path}"/>`));
  const labels = arrows.map((arrow) => {
    const { label } = arrow;
    return (
      label &&
      part(arrow, html`<text x="${label.x}" y="${label.y}" ${anchor(label.side)}>${label.text}</text>`)
    );
  });
  return html`${lines}${hasWords && labels}`;
}

export function anchor(side: Side): Markup {
  return html`text-anchor="${side < 0 ? 'end' : 'start'}"`;
}

/** It bends to arrive level, so that its head and label can be read however long it was under way. */
function deliveryArrow(flight: Flight, arrives: number, grid: Grid): Arrow {
  const { message, to, sentAt } = flight;
  const oddity = oddityOf(flight);
  const sent = sentAt === null ? arrives : sentAt + 1;
  const [x1, y1, x2, y2] = [grid.x(message.from), grid.y(sent), grid.x(to), grid.y(arrives)];
  const side = x1 > x2 ? 1 : -1;
  const tip = x2 + side * GAP;
  const bend = Math.round(grid.lane / 3);
  let path = `M${x1} ${y1}C${x1 - side * bend} ${y1 + 14} ${x2 + side * (2 * bend + 4)} ${y2} ${tip} ${y2}`;
  const loop = Math.max(16, bend + 4);
  if (message.from === to) path = `M${x1} ${y1}C${x1 - loop / 2} ${y1 + 12} ${x1 - loop} ${y2} ${tip} ${y2}`;
  if (sentAt === null) path = `M${x2 + side * 2 * bend} ${y2}H${tip}`;
  const text = `${message.from} ${stanceText(message)}${oddity ? `, ${oddity}` : ''}`;
  return {
    kind: oddity ?? 'delivered',
    sent,
    arrives,
    path,
    label: { text, x: x2 + side * 11, y: y2 + 14, side },
  };
}

function levelArrow(kind: ArrowKind, { from, to, name }: Packet, step: number, grid: Grid): Arrow {
  const [x1, x2, y] = [grid.x(from), grid.x(to), grid.y(step)];
  const side = x1 > x2 ? 1 : -1;
  const ends = { kind, sent: step, arrives: step };
  if (from !== to)
    return {
      ...ends,
      path: `M${x1} ${y}H${x2 + side * GAP}`,
      label: { text: name, x: x2 + side * 11, y: y - 6, side },
    };
  // Only a call back reaches its own sender, and the caller, whose id is lower, is on the left.
  const path = `M${x1} ${y - 9}h8a8 8 0 0 1 0 16h-6`;
  return { ...ends, path, label: { text: name, x: x1 + 20, y: y + 3, side: 1 } };
}

/** It ends in a cross just short of the server that it was meant for. */
function lostArrow({ message, to }: Flight, sent: number, grid: Grid): Arrow {
  const [x1, x2, y] = [grid.x(message.from), grid.x(to), grid.y(sent)];
  const side = x1 > x2 ? 1 : -1;
  const path = `M${x1} ${y}Q${x1 - side * (x1 === x2 ? -4 : 8)} ${y + 15} ${x2 + side * 16} ${y + 15}`;
  return { kind: 'lost', sent, path };
}
