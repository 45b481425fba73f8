import { PLAN_FLAGS } from '../inputs/plan/plan-schema.js';
import { counted, idSet } from '../trace/wording.js';
import { type Change, type Drift, isOpen } from './drift.js';
import { commandOf, type Row, type SweepResult } from './result.js';
import type { Style } from './styles.js';

export interface Comparison {
  readonly file: string;
  readonly drift: readonly Drift[];
}

const FIELDS = { possibleLeaders: 'can lead', establishedLeaders: 'established', outcomes: 'outcomes' };

export function renderSweep({ jobs }: SweepResult, style: Style, comparison?: Comparison): string {
  const matrices = new Map<string, Row[]>(jobs.map(({ matrix }) => [matrix, []]));
  for (const row of jobs) matrices.get(row.matrix)?.push(row);
  const blocks = [
    ...[...matrices].flatMap(([name, rows]) => matrixBlocks(name, rows, style)),
    style.paragraph(totalsOf(jobs)),
    ...(comparison ? driftBlocks(comparison, jobs, style) : nextStep(jobs, style)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** What a matrix's jobs share is said once, and only what differs gets a column. */
function matrixBlocks(name: string, rows: readonly Row[], style: Style): string[] {
  const varying = PLAN_FLAGS.filter((flag) => rows.some(({ flags }) => flags[flag] !== rows[0].flags[flag]));
  const shared = Object.entries(rows[0].flags).filter(([flag]) => !varying.some((other) => other === flag));
  const establishes = rows.some(({ establishedLeaders }) => establishedLeaders);
  const fields = (Object.keys(FIELDS) as (keyof typeof FIELDS)[]).filter(
    (field) => establishes || field !== 'establishedLeaders',
  );
  const [possibleInAll, vacuousInAll] = [possibleIn, (row: Row) => row.vacuous].map((namesOf) =>
    namesOf(rows[0]).filter((property) => rows.every((row) => namesOf(row).includes(property))),
  );
  const alsoPossible = (row: Row): string[] =>
    possibleIn(row).filter((name) => !possibleInAll.includes(name));
  const differs = rows.some((row) => alsoPossible(row).length > 0);
  const table = style.table([
    [...varying, 'result', ...fields.map((field) => FIELDS[field]), ...(differs ? ['possible'] : [])],
    ...rows.map((row) => [
      ...varying.map((flag) => row.flags[flag] ?? '-'),
      resultText(row),
      ...fields.map((field) => valueText(row[field], '-')),
      ...(differs ? [alsoPossible(row).join(', ') || '-'] : []),
    ]),
  ]);
  const notes = [
    possibleInAll.length > 0 && `Possible in every job: ${possibleInAll.join(', ')}.`,
    vacuousInAll.length > 0 && `Could not have failed in any: ${vacuousInAll.join(', ')}.`,
  ].filter((note) => note !== false);
  const heading = style.heading(name, commandOf(Object.fromEntries(shared)));
  return [heading, table, ...(notes.length > 0 ? [notes.map(style.paragraph).join('\n')] : [])];
}

function possibleIn({ verdicts }: Row): string[] {
  return Object.keys(verdicts).filter((name) => verdicts[name] === 'possible');
}

function resultText(row: Row): string {
  const open = isOpen(row) && `incomplete${row.stoppedBy ? ` (${row.stoppedBy})` : ''}`;
  const failures = row.failed.length > 0 && `FAILED: ${row.failed.join(', ')}`;
  return [failures, open].filter(Boolean).join('; ') || 'passed';
}

function valueText(value: Change['actual'], absent: string): string {
  return Array.isArray(value) ? idSet(value) : String(value ?? absent);
}

function totalsOf(jobs: readonly Row[]): string {
  const parts = (['passed', 'failed', 'incomplete'] as const)
    .map((kind) => ({ kind, count: jobs.filter(({ result }) => result === kind).length }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => `${count} ${kind}`);
  return `${counted(jobs.length, 'job')}: ${parts.join(', ')}.`;
}

function nextStep(jobs: readonly Row[], style: Style): string[] {
  const failed = jobs.find(({ result }) => result === 'failed');
  const lead = "For the first failure's trace, run this in the plan's folder:";
  return failed ? [style.item(lead, commandOf(failed.flags), [])] : [];
}

function driftBlocks({ file, drift }: Comparison, jobs: readonly Row[], style: Style): string[] {
  const open = jobs.filter(isOpen).length;
  const verdict =
    drift.length > 0
      ? `Drift from ${file} in ${counted(drift.length, 'job')}.`
      : open > 0
        ? `No answer: ${counted(open, 'job')} did not finish, and the rest agree with ${file}.`
        : `No drift from ${file}.`;
  const leads = { added: 'New in the plan:', removed: 'No longer in the plan:', changed: 'Changed:' };
  return [
    ...drift.map(({ kind, flags, changes }) =>
      style.item(leads[kind], commandOf(flags), changes.map(changeText)),
    ),
    style.paragraph(verdict),
  ];
}

function changeText({ of, property, expected, actual }: Change): string {
  const [was, is] = [expected, actual].map((value) => valueText(value, 'not checked'));
  return `${of === 'verdict' ? property : FIELDS[of]}: was ${was}, is ${is}`;
}
