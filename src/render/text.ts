import { printable } from '../text/printable.js';
import { WIDTH, wrap } from '../text/wording.js';
import { CYCLE_BEGINS, cycleEndText, keyStepText, labelOf } from './phrases.js';
import type { Cell, Step, Story } from './story.js';

/** With many columns the table grows wider than `WIDTH`, so that the sentences stay readable. */
const NARROWEST_PROSE = 36;
const LABEL_WIDTH = 10;
const ANSI = { plain: null, faint: '2', bold: '1', changed: '1;36', alert: '1;31' } as const;

interface Span {
  readonly text: string;
  readonly tone: keyof typeof ANSI;
}
type Line = readonly Span[];

const span = (text: string, tone: Span['tone'] = 'plain'): Span => ({ text: printable(text), tone });
const wrapped = (text: string | undefined, width: number, tone?: Span['tone']): Span[] =>
  wrap(printable(text ?? ''), width).map((line) => span(line, tone));

/** A summary, a table with a row for each step, and the last state. `*` marks a change, with colour or not. */
export function storyText(story: Story, { color = false } = {}): string {
  const facts = Object.entries(story.facts ?? {}).flatMap(([label, text]) => labelled(label, [text]));
  const sections = [headingLines(story), facts, tableLines(story), endLines(story)];
  const paint = ({ text, tone }: Span): string =>
    color && ANSI[tone] && text.trim() ? `\x1b[${ANSI[tone]}m${text}\x1b[0m` : text;
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${line.map(paint).join('').trimEnd()}\n`).join(''))
    .join('\n');
}

function headingLines({ title, claim, keyStep }: Story): Line[] {
  return [
    ...wrapped(title, WIDTH, 'bold'),
    ...wrapped(claim && `Claim: ${claim}`, WIDTH),
    ...wrapped(keyStep && keyStepText(keyStep), WIDTH, keyStep?.isExample ? 'bold' : 'alert'),
  ].map((line) => [line]);
}

function tableLines({ columns, steps: [start, ...steps], cycle, vocabulary }: Story): Line[] {
  const headings = columns.map((column) => [
    span(` ${labelOf(column)} `, 'bold'),
    ...(column.subtitle ? [span(` ${column.subtitle} `)] : []),
  ]);
  const rows = steps.map(({ cells }, at) =>
    cells.map((cell, lane) => cellSpans((steps[at - 1] ?? start).cells[lane], cell)),
  );
  const widest = [headings, ...rows].flat(2).reduce((most, { text }) => Math.max(most, text.length), 0);
  const gutter = Math.max('step'.length, String(steps.length).length);
  const table = gutter + 1 + columns.length * widest + 2;
  const proseWidth = Math.max(NARROWEST_PROSE, WIDTH - table);

  const row = (number: string, cells: readonly Span[][], prose: readonly Span[]): Line[] =>
    Array.from({ length: Math.max(prose.length, ...cells.map(({ length }) => length)) }, (_, depth) => [
      span(`${(depth === 0 ? number : '').padStart(gutter)} `),
      ...cells.map((spans) => span((spans[depth]?.text ?? '').padEnd(widest), spans[depth]?.tone)),
      span('  '),
      prose[depth] ?? span(''),
    ]);
  const rule = (text: string): Line => [span(`---- ${text} `.padEnd(table + proseWidth, '-'), 'bold')];
  const [abbreviations = '', ...more] = vocabulary?.abbreviations ?? [];

  return [
    ...[`* marks a change. ${abbreviations}`, ...more].map((line) => [span(line, 'faint')]),
    ...row('step', headings, []),
    ...steps.flatMap((step, at) => [
      ...(step.milestones ?? []).map(rule),
      ...(at + 1 === cycle?.from ? [rule(CYCLE_BEGINS)] : []),
      ...row(String(at + 1), rows[at], proseOf(step, proseWidth)),
    ]),
    ...(cycle ? [rule(cycleEndText(cycle))] : []),
  ];
}

function cellSpans(before: Cell, { text, changes = [] }: Cell): Span[] {
  return [
    text === before.text ? span(` ${text} `, 'faint') : span(`*${text} `, 'changed'),
    ...changes.map((change) => span(`*${change}`, 'changed')),
  ];
}

function proseOf({ message, sentence, notes = [], changes = [] }: Step, width: number): Span[] {
  return [
    ...wrapped(message, width, 'faint'),
    ...wrapped(sentence, width),
    ...notes.flatMap((note) => wrapped(`(${note})`, width, 'faint')),
    ...changes.flatMap((change) => wrapped(`*${change}`, width, 'changed')),
  ];
}

function endLines({ columns, steps }: Story): Line[] {
  const lines = columns.flatMap((column, lane) => {
    const { text, status = text, counter, facts = {} } = steps[steps.length - 1].cells[lane];
    const heading = counter ? `${status}, ${counter.name} ${counter.value}` : status;
    const paragraphs = column.atEnd ?? [heading, ...Object.entries(facts).map((fact) => fact.join(': '))];
    return labelled(labelOf(column), paragraphs);
  });
  return [[span('At the end', 'bold')], ...lines];
}

function labelled(label: string, paragraphs: readonly string[]): Line[] {
  const indent = Math.max(LABEL_WIDTH, label.length + 1);
  return paragraphs
    .flatMap((text) => wrapped(text, WIDTH - indent))
    .map((line, at) => [span((at === 0 ? label : '').padEnd(indent), 'faint'), line]);
}
