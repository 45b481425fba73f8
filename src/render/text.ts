import type { Trace, TraceHost, TraceServer } from '../documents/trace-schema.js';
import { connectionChanges, hostLines } from '../ensemble/wording/connection-text.js';
import { briefMessageText, networkNotes } from '../ensemble/wording/message-text.js';
import { MILESTONES, openingOf, type Scene, scenesOf } from '../ensemble/wording/scenes.js';
import { factsOf, smallChanges, standingText } from '../ensemble/wording/server-text.js';
import { climaxText, loopEndText, summarise } from '../ensemble/wording/summary.js';
import { printable } from '../text/printable.js';
import { wrap } from '../text/wording.js';

const WIDTH = 100;
/** Beyond five servers the page grows wider, so that the reasons stay readable. */
const NARROWEST_PROSE = 36;
const LABEL_WIDTH = 10;
const ANSI = { plain: null, faint: '2', bold: '1', changed: '1;36', alert: '1;31' } as const;

interface Cell {
  readonly text: string;
  readonly tone: keyof typeof ANSI;
}
type Line = readonly Cell[];

const cell = (text: string, tone: Cell['tone'] = 'plain'): Cell => ({ text, tone });

/** A summary, then one column a server beside each step's reason. `*` marks a change, with colour or not. */
export function renderTraceText(trace: Trace, { color = false } = {}): string {
  const scenes = scenesOf(trace);
  const opening = openingOf(trace);
  const lines = [
    ...summaryLines(trace),
    [],
    ...tableLines(trace, opening, scenes),
    [],
    ...endLines(scenes.at(-1)?.after ?? opening, scenes.at(-1)?.hosts ?? []),
  ];
  const paint = ({ text, tone }: Cell): string =>
    color && ANSI[tone] && text.trim() ? `\x1b[${ANSI[tone]}m${text}\x1b[0m` : text;
  return lines.map((line) => `${line.map(paint).join('').trimEnd()}\n`).join('');
}

function summaryLines(trace: Trace): Line[] {
  const { title, claim, facts, climax } = summarise(trace);
  const paragraph = (text: string | undefined, tone: Cell['tone']): Line[] =>
    wrap(printable(text ?? ''), WIDTH).map((line) => [cell(line, tone)]);
  return [
    ...paragraph(title, 'bold'),
    ...paragraph(claim && `Claim: ${claim}`, 'plain'),
    ...paragraph(climax && climaxText(climax), trace.kind === 'sometimes' ? 'bold' : 'alert'),
    [],
    ...Object.entries(facts).flatMap(([label, text]) => labelled(label, text)),
  ];
}

function tableLines(trace: Trace, opening: readonly TraceServer[], scenes: readonly Scene[]): Line[] {
  const headings = opening.map(({ id }) => [cell(` server ${id} `, 'bold')]);
  const rows = scenes.map(({ before, after }) => after.map((server, at) => column(before[at], server)));
  const widest = [headings, ...rows].flat(2).reduce((most, { text }) => Math.max(most, text.length), 0);
  const gutter = Math.max('step'.length, String(scenes.length).length);
  const table = gutter + 1 + opening.length * widest + 2;
  const proseWidth = Math.max(NARROWEST_PROSE, WIDTH - table);

  const row = (number: string, columns: readonly Cell[][], prose: readonly Cell[]): Line[] =>
    Array.from({ length: Math.max(prose.length, ...columns.map(({ length }) => length)) }, (_, depth) => [
      cell(`${(depth === 0 ? number : '').padStart(gutter)} `),
      ...columns.map((cells) => cell((cells[depth]?.text ?? '').padEnd(widest), cells[depth]?.tone)),
      cell('  '),
      prose[depth] ?? cell(''),
    ]);
  const rule = (text: string): Line => [cell(`---- ${text} `.padEnd(table + proseWidth, '-'), 'bold')];

  return [
    [cell('* marks a change. z is a zxid (EPOCH.COUNTER), e an epoch and r a round.', 'faint')],
    ...(trace.config.change
      ? [[cell('v is the version of a configuration, and + adds its observers.', 'faint')]]
      : []),
    ...row('step', headings, []),
    ...scenes.flatMap((scene, at) => [
      ...scene.milestones.map((name) => rule(MILESTONES[name])),
      ...row(String(scene.number), rows[at], proseOf(scene, proseWidth)),
    ]),
    ...(trace.loop === undefined ? [] : [rule(loopEndText(trace.loop))]),
  ];
}

function column(before: TraceServer, after: TraceServer): Cell[] {
  const standing = standingText(after);
  return [
    standing === standingText(before) ? cell(` ${standing} `, 'faint') : cell(`*${standing} `, 'changed'),
    ...smallChanges(before, after).map((change) => cell(`*${change}`, 'changed')),
  ];
}

function proseOf(scene: Scene, width: number): Cell[] {
  const { action, message, server, peer } = scene.step;
  const to = action === 'transmit' ? peer : server;
  const lines = (text: string, tone: Cell['tone']): Cell[] =>
    wrap(printable(text), width).map((line) => cell(line, tone));
  return [
    ...(message ? lines(`${message.from}→${to} ${briefMessageText(message)}`, 'faint') : []),
    ...lines(scene.reason, 'plain'),
    ...networkNotes(scene).flatMap((note) => lines(`(${note})`, 'faint')),
    ...connectionChanges(scene.hostsBefore, scene.hosts).flatMap((change) => lines(`*${change}`, 'changed')),
  ];
}

function endLines(servers: readonly TraceServer[], hosts: readonly TraceHost[]): Line[] {
  const lines = servers.flatMap((server) => {
    const { role, round, vote, epochs, history, ...rest } = factsOf(server);
    const paragraphs = [
      round === undefined ? role : `${role}, round ${round}, vote ${vote}`,
      ...Object.entries(rest).flatMap(([label, value]) => (value === 'empty' ? [] : `${label}: ${value}`)),
      ...(epochs === undefined ? [] : [`epochs: ${epochs}; history: ${history}`]),
      ...hosts.filter(({ id }) => id === server.id).flatMap(hostLines),
    ];
    return labelled(`server ${server.id}`, ...paragraphs);
  });
  return [[cell('At the end', 'bold')], ...lines];
}

function labelled(label: string, ...paragraphs: string[]): Line[] {
  const indent = Math.max(LABEL_WIDTH, label.length + 1);
  return paragraphs
    .flatMap((text) => wrap(printable(text), WIDTH - indent))
    .map((line, at) => [cell((at === 0 ? label : '').padEnd(indent), 'faint'), cell(line)]);
}
