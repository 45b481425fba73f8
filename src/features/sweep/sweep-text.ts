import { asMarkdown, asText, type Block, paragraph } from '../../render/blocks.js';
import { printable } from '../../text/printable.js';
import { counted, grouped, idSet } from '../../text/wording.js';
import { UPGRADE_NOTE } from '../check/text/upgrade-text.js';
import { type Change, type Drift, isOpen } from './drift.js';
import { PLAN_FLAGS } from './plan/plan-schema.js';
import { commandOf, commandWith, flagsForCheck, type Row, type SweepResult } from './result.js';

export interface Comparison {
  readonly file: string;
  readonly drift: readonly Drift[];
}

interface Matrix {
  readonly name: string;
  /** With the flags that all its jobs share. */
  readonly command: string;
  readonly blocks: readonly Block[];
}

const FIELDS = {
  possibleLeaders: 'can lead',
  establishedLeaders: 'established',
  outcomes: 'outcomes',
  safeOrders: 'safe orders',
  safeOrder: 'order to follow',
};
type Field = keyof typeof FIELDS;

export function renderSweep({ jobs }: SweepResult, comparison?: Comparison): string {
  const tables = matricesOf(jobs).map(({ name, command, blocks }): Block[] => [
    { kind: 'facts', facts: { [printable(name)]: command } },
    ...blocks,
  ]);
  return asText([...tables, summaryOf(jobs, comparison)]);
}

export function renderSweepMarkdown({ jobs }: SweepResult, comparison?: Comparison): string {
  const tables = matricesOf(jobs).map(({ name, command, blocks }) =>
    asMarkdown(name, [[paragraph([{ code: command }]), ...blocks]]),
  );
  return [...tables, asMarkdown('Result', [summaryOf(jobs, comparison)])].join('\n');
}

function matricesOf(jobs: readonly Row[]): Matrix[] {
  const rows = jobs.map((row) => ({ ...row, flags: flagsForCheck(row.flags) }));
  return [...grouped(rows, ({ matrix }) => matrix)].map(([name, own]) => matrixOf(name, own));
}

/** What the jobs share is said once, and only what differs gets a column. */
function matrixOf(name: string, rows: readonly Row[]): Matrix {
  const varying = PLAN_FLAGS.filter((flag) => rows.some(({ flags }) => flags[flag] !== rows[0].flags[flag]));
  const shared = Object.entries(rows[0].flags).filter(([flag]) => !varying.some((other) => other === flag));
  const fields = fieldsOf(rows);
  const [possibleInAll, vacuousInAll] = [possibleIn, (row: Row) => row.vacuous].map((namesOf) =>
    namesOf(rows[0]).filter((property) => rows.every((row) => namesOf(row).includes(property))),
  );
  const alsoPossible = (row: Row): string[] =>
    possibleIn(row).filter((name) => !possibleInAll.includes(name));
  const differs = !rows.every(isUpgrade) && rows.some((row) => alsoPossible(row).length > 0);
  const table: Block = {
    kind: 'table',
    head: [...varying, 'result', ...fields.map((field) => FIELDS[field]), ...(differs ? ['possible'] : [])],
    rows: rows.map((row) => [
      ...varying.map((flag) => (row.flags[flag] ? [{ code: row.flags[flag] }] : '-')),
      resultText(row),
      ...fields.map((field) => fieldText(row, field)),
      ...(differs ? [alsoPossible(row).join(', ') || '-'] : []),
    ]),
  };
  const notes = [
    possibleInAll.length > 0 && `Possible in every job: ${possibleInAll.join(', ')}.`,
    vacuousInAll.length > 0 && `Could not have failed in any: ${vacuousInAll.join(', ')}.`,
    rows.some(isUpgrade) && UPGRADE_NOTE,
  ].filter((note) => note !== false);
  return { name, command: commandWith(Object.fromEntries(shared)), blocks: [table, ...notes.map(paragraph)] };
}

/** Who can lead, and in how many ways, is not what is asked of an upgrade. */
function fieldsOf(rows: readonly Row[]): Field[] {
  if (rows.every(isUpgrade)) return ['safeOrders', 'safeOrder'];
  return (Object.keys(FIELDS) as Field[]).filter(
    (field) =>
      ['possibleLeaders', 'outcomes'].includes(field) || rows.some((row) => (row[field] ?? null) !== null),
  );
}

function isUpgrade({ nextRelease }: Row): boolean {
  return nextRelease !== undefined;
}

function fieldText(row: Row, field: Field): string {
  const { orders, safeOrders, safeOrder } = row;
  if (field === 'safeOrder' && safeOrder)
    return safeOrders === orders && orders !== 1 ? 'any' : safeOrder.join();
  if (field === 'safeOrders' && orders && safeOrders !== undefined) return `${safeOrders} of ${orders}`;
  return valueText(row[field] ?? null, '-');
}

function possibleIn({ verdicts }: Row): string[] {
  return Object.keys(verdicts).filter((name) => verdicts[name] === 'possible');
}

function resultText(row: Row): string {
  const open = isOpen(row) && `incomplete${row.stoppedBy ? ` (${row.stoppedBy})` : ''}`;
  const failures = row.result === 'failed' && `FAILED: ${row.failed.join(', ') || 'no order can complete'}`;
  return [failures, open].filter(Boolean).join('; ') || passText(row);
}

function passText(row: Row): string {
  const { noQuorum, flags, verdicts } = row;
  if (Object.values(verdicts).includes('violated')) return 'known bugs only';
  if (noQuorum) return 'no quorum';
  const isChange = 'next-servers' in flags || 'next-config' in flags || isUpgrade(row);
  return isChange && Number(flags.writes ?? 0) === 0 ? 'passed; no client wrote' : 'passed';
}

function valueText(value: Change['actual'], absent: string): string {
  return Array.isArray(value) ? idSet(value) : String(value ?? absent);
}

function totalsOf(jobs: readonly Row[]): string {
  const kinds = jobs.map(({ result, noQuorum }) =>
    result === 'passed' && noQuorum ? 'with no quorum' : result,
  );
  const parts = ['passed', 'with no quorum', 'failed', 'incomplete']
    .map((kind) => ({ kind, count: kinds.filter((other) => other === kind).length }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => `${count} ${kind}`);
  return `${counted(jobs.length, 'job')}: ${parts.join(', ')}.`;
}

function summaryOf(jobs: readonly Row[], comparison?: Comparison): Block[] {
  return [paragraph(totalsOf(jobs)), ...(comparison ? driftBlocks(comparison, jobs) : nextStep(jobs))];
}

function nextStep(jobs: readonly Row[]): Block[] {
  const failed = jobs.find(({ result }) => result === 'failed');
  if (!failed) return [];
  return [
    paragraph("For the first failure's trace, run this in the plan's folder:"),
    { kind: 'list', items: [[{ code: commandOf(failed.flags) }]] },
  ];
}

function driftBlocks({ file, drift }: Comparison, jobs: readonly Row[]): Block[] {
  const open = jobs.filter(isOpen).length;
  const stored = { code: file };
  const verdict =
    drift.length > 0
      ? ['DRIFT from ', stored, ` in ${counted(drift.length, 'job')}.`]
      : open > 0
        ? [`NO ANSWER: ${counted(open, 'job')} did not finish, and the rest agree with `, stored, '.']
        : ['No drift from ', stored, '.'];
  const details = drift.flatMap(({ kind, flags, changes }): Block[] => [
    { kind: 'facts', facts: { [kind]: [{ code: commandOf(flags) }] } },
    ...(changes.length > 0 ? [{ kind: 'list', items: changes.map(changeText) } as const] : []),
  ]);
  return [...details, paragraph(verdict)];
}

function changeText({ of, property, expected, actual }: Change): string {
  const [was, is] = [expected, actual].map((value) =>
    of === 'safeOrder' ? String(value) : valueText(value, 'not checked'),
  );
  return `${of === 'verdict' ? property : FIELDS[of]}: was ${was}, is ${is}`;
}
