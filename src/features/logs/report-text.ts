import { zxidText } from '../../ensemble/wording/values.js';
import { columns } from '../../text/columns.js';
import { sectionsText } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, idSet, listOf, WIDTH, wrap } from '../../text/wording.js';
import type { Place } from './read/entry.js';
import type { Election, Finding, LogsReport, Remark } from './story/report.js';

/** A server that flaps has thousands of elections, and the latest are the ones that matter. */
const SHOWN = 10;

export function renderLogsText(report: LogsReport, { all = false } = {}): string {
  const { findings, elections } = report;
  const first = all ? 0 : Math.max(0, elections.length - SHOWN);
  const sections = [
    [headline(report)],
    ...findings.map(findingLines),
    checkLines(report, all),
    first > 0 ? [`${counted(first, 'earlier election')} not shown; --all shows them.`] : [],
    ...elections.slice(first).map((election, at) => electionLines(election, first + at + 1, report)),
  ];
  return `${sectionsText(sections)}\n`;
}

function headline({ status, elections, findings }: LogsReport): string {
  const last = elections.at(-1);
  const count = findings.length === 0 ? 'No findings.' : `${counted(findings.length, 'finding')}:`;
  if (status === 'no-leader') return `The logs end with no leader. ${count}`;
  if (status === 'leader' && last) return `The logs end with ${leaderText(last)}. ${count}`;
  return `${last ? 'The logs end after a decision, before its outcome' : 'The logs show no election'}. ${count}`;
}

function leaderText({ leader, epoch }: Election): string {
  const who = leader === null ? 'a server that they do not name' : `server ${leader}`;
  return `${who} leading${epoch === null ? '' : ` epoch ${epoch}`}`;
}

function findingLines(finding: Finding): string[] {
  const { kind, message, advice, issue, ongoing } = finding;
  return [
    `${kind}${ongoing ? '' : ' (past)'}: ${message}`,
    `  at ${placeText(finding)}`,
    ...wrap(`${advice}${issue ? ` See ${issue}.` : ''}`, WIDTH - 2).map((line) => `  ${line}`),
  ];
}

function checkLines({ decisions, mismatches, unknowns, ensemble }: LogsReport, all: boolean): string[] {
  if (decisions.checked + decisions.unknown === 0) return [];
  const list = (label: string, remarks: readonly Remark[]): string[] => {
    const shown = all ? remarks : remarks.slice(0, SHOWN);
    const more = shown.length < remarks.length ? [`  and ${remarks.length - shown.length} more`] : [];
    return [...shown.map((remark) => `  ${label} at ${placeText(remark)}: ${remark.message}`), ...more];
  };
  const counts = `${decisions.checked} checked against the spec, ${decisions.unknown} unknown`;
  const assumed = `  This assumes majorities of the voters that the logs name, ${idSet(ensemble.voters)}. Give --config if there are others, or weights.`;
  return [
    `Decisions: ${counts}, ${counted(mismatches.length, 'mismatch', 'mismatches')}.`,
    ...list('mismatch', mismatches),
    ...(mismatches.length > 0 && ensemble.from === 'logs' ? [assumed] : []),
    ...list('unknown', unknowns),
  ];
}

const MARGINS = {
  epoch: 'it had the later epoch',
  zxid: 'it had the later zxid',
  id: 'their data was equal, and it has the higher id',
  weight: 'a server of weight 0 cannot win',
  rule: 'the rules in use rank it higher',
};

function electionLines(election: Election, number: number, { ensemble }: LogsReport): string[] {
  const { began, proposals, established, leader, won, leaderless, joined, absent, check } = election;
  const winner = proposals.findIndex(({ id }) => id === leader);
  const late = proposals.slice(0, Math.max(0, winner)).filter(({ id }) => id !== won?.over);
  const renumbered = check?.args.includes('--servers') && ensemble.voters.some((id, at) => id !== at + 1);
  const rows: [string, string | false | null | undefined][] = [
    ['began', `${began.message} (${placeText(began)})`],
    [
      'proposed',
      proposals.map(({ id, epoch, zxid }) => `${id} (epoch ${epoch}, zxid ${zxidText(zxid)})`).join(', '),
    ],
    ['won', won && `${leader} beat ${won.over}: ${MARGINS[won.by]}`],
    [
      'passed over',
      late.length > 0 &&
        `${listOf(late.map(({ id }) => id))}, with a better vote that no quorum took up in time`,
    ],
    ...election.failedDecisions.map((failed): [string, string] => [
      'gave up',
      `server ${failed.server ?? '?'} on ${failed.leader === failed.server ? 'leading' : `leader ${failed.leader ?? '?'}`}, ${counted(failed.count, 'time')} (${placeText(failed)})`,
    ]),
    [
      'no leader for',
      leaderless &&
        `${established ? '' : 'at least '}${durationText(leaderless.ms)}, by the log of server ${leaderless.server ?? '?'}`,
    ],
    [established ? 'joined' : 'took part', listOf(joined)],
    ['not seen to join', listOf(absent)],
    [
      'explore',
      check && `flecheck ${check.args.map((arg) => (arg.startsWith('--') ? arg : shellWord(arg))).join(' ')}`,
    ],
    ['', !!check?.guessed.length && `(the data of ${listOf(check.guessed)} is a guess)`],
    ['', renumbered && `(there, servers ${listOf(ensemble.voters)} are numbered from 1)`],
  ];
  return [
    `Election ${number}${began.time ? `, ${began.time}` : ''}: ${established ? leaderText(election).replace('leading', 'led') : 'no leader'}`,
    ...columns(rows.flatMap(([label, text]) => (text ? [['', label, text]] : []))),
  ];
}

function placeText({ file, line }: Place): string {
  return `${file}:${line}`;
}

function durationText(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
