import { printable } from '../text/printable.js';
import { wrap } from '../text/wording.js';
import { cycleEndText, keyStepText, labelOf, oddityOf } from './phrases.js';
import type { Arrow, ArrowKind, Story } from './story.js';

/** Mermaid's default `maxTextSize`, beyond which it draws an error in place of the diagram. */
export const MERMAID_MAX_CHARACTERS = 50_000;
const NOTE_WIDTH = 34;
const BANNER_WIDTH = 80;
const LINES: Record<ArrowKind, string> = {
  ...{ delivered: '-)', again: '--)', late: '--)', stray: '--)' },
  ...{ lost: '--x', packet: '->>', dial: '-->>', cut: '--x' },
};

/** A sequence diagram. Mermaid's arrows are level, so each is drawn at the step that delivers it. */
export function storyMermaid({ title, claim, facts = {}, keyStep, columns, steps, cycle }: Story): string {
  const everyone = [...new Set([columns[0].name, columns[columns.length - 1].name])].map(idOf).join();
  const banner = (...paragraphs: (string | undefined)[]): string =>
    `Note over ${everyone}: ${label(BANNER_WIDTH, ...paragraphs)}`;
  const lines = [
    ...columns.map(
      (column) => `participant ${idOf(column.name)} as ${label(Infinity, labelOf(column), column.subtitle)}`,
    ),
    banner(`Trace: ${title}`, claim, ...Object.entries(facts).map((fact) => fact.join(': '))),
    ...steps
      .slice(1)
      .flatMap(({ sentence, actor, arrows = [], milestones = [], changes = [] }, at) => [
        ...milestones.map((milestone) => banner(milestone)),
        ...(at + 1 === cycle?.from ? ['loop for ever'] : []),
        ...arrows.filter(({ kind }) => kind !== 'lost').map(arrowStatement),
        `Note over ${actor ? idOf(actor) : everyone}: ${label(NOTE_WIDTH, `(${at + 1}) ${sentence}`, ...changes)}`,
        ...arrows.filter(({ kind }) => kind === 'lost').map(arrowStatement),
      ]),
    ...(cycle ? [banner(cycleEndText(cycle)), 'end'] : []),
    ...(keyStep ? [banner(keyStepText(keyStep))] : []),
  ];
  return `sequenceDiagram\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

function arrowStatement(arrow: Arrow): string {
  const { from, to, kind = 'delivered', fullLabel = arrow.label } = arrow;
  const text = oddityOf(arrow) ? `${fullLabel} (${kind})` : fullLabel;
  return `${idOf(from)}${LINES[kind]}${idOf(to)}: ${label(BANNER_WIDTH, text)}`;
}

/** A participant's id holds only letters, digits and `_`. That stands for a dash, as in a negative number. */
function idOf(name: string): string {
  return `S${name.replace(/[^A-Za-z0-9]/gu, (other) => (other === '-' ? '_' : `_${other.codePointAt(0)}_`))}`;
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
