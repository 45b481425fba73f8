import type { Trace } from '../documents/trace-schema.js';
import { connectionChanges } from '../ensemble/wording/connection-text.js';
import { dialsOf, messageText, oddityOf, packetOf } from '../ensemble/wording/message-text.js';
import { MILESTONES, openingOf, type Scene, scenesOf } from '../ensemble/wording/scenes.js';
import { climaxText, loopEndText, summarise } from '../ensemble/wording/summary.js';
import { printable } from '../text/printable.js';
import { wrap } from '../text/wording.js';

/** Mermaid's default `maxTextSize`, beyond which it draws an error in place of the diagram. */
export const MERMAID_MAX_CHARACTERS = 50_000;
const NOTE_WIDTH = 34;
const BANNER_WIDTH = 80;

/** A sequence diagram. Mermaid's arrows are level, so each is drawn at the step that delivers it. */
export function renderMermaid(trace: Trace): string {
  const ids = openingOf(trace).map(({ id }) => id);
  // An id may be negative, and a name may hold no dash.
  const actor = (id: number): string => `S${id}`.replace('-', '_');
  const everyone = [...new Set([ids[0], ids[ids.length - 1]])].map(actor).join();
  const banner = (...paragraphs: (string | undefined)[]): string =>
    `Note over ${everyone}: ${label(BANNER_WIDTH, ...paragraphs)}`;
  const { title, claim, facts, climax } = summarise(trace);

  const lines = [
    ...ids.map((id) => `participant ${actor(id)} as server ${id}`),
    banner(`Trace: ${title}`, claim, ...Object.entries(facts).map((fact) => fact.join(': '))),
    ...scenesOf(trace).flatMap((scene) => [
      ...scene.milestones.map((name) => (name === 'loop' ? 'loop for ever' : banner(MILESTONES[name]))),
      ...statementsOf(scene, actor),
    ]),
    ...(trace.loop === undefined ? [] : [banner(loopEndText(trace.loop)), 'end']),
    ...(climax ? [banner(climaxText(climax))] : []),
  ];
  return `sequenceDiagram\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

function statementsOf(scene: Scene, actor: (id: number) => string): string[] {
  const { number, step, reason, arrival, lost } = scene;
  const arrow = (from: number, line: string, to: number, text: string): string =>
    `${actor(from)}${line}${actor(to)}: ${label(BANNER_WIDTH, text)}`;
  const packet = packetOf(scene);
  const statements = packet ? [arrow(packet.from, '->>', packet.to, packet.name)] : [];
  for (const dial of dialsOf(scene))
    statements.push(arrow(dial.from, dial.fails ? '--x' : '-->>', dial.to, dial.name));
  if (arrival) {
    const { message, to } = arrival;
    const oddity = oddityOf(arrival);
    const text = `${messageText(message)}${oddity ? ` (${oddity})` : ''}`;
    statements.push(arrow(message.from, oddity ? '--)' : '-)', to, text));
  }
  return [
    ...statements,
    `Note over ${actor(step.server)}: ${label(NOTE_WIDTH, `(${number}) ${reason}`, ...connectionChanges(scene.hostsBefore, scene.hosts))}`,
    ...lost.map(({ message, to }) => arrow(message.from, '--x', to, `${messageText(message)} (lost)`)),
  ];
}

function label(width: number, ...paragraphs: (string | undefined)[]): string {
  return paragraphs
    .flatMap((text = '') => wrap(printable(text), width))
    .map(escaped)
    .join('<br/>');
}

/**
 * Only what is known to be inert stays as it is; the rest becomes an entity, as in `#59;`. A colon is inert
 * only before a space: some releases take `style…:#59;` for CSS, and drop its semicolon.
 */
function escaped(text: string): string {
  return text.replace(/[^A-Za-z0-9 .,:'(){}/-]|:(?! |$)/gu, (character) => `#${character.codePointAt(0)};`);
}
