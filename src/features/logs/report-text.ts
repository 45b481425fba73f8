import { zxidText } from '../../ensemble/wording/values.js';
import { columns } from '../../text/columns.js';
import { sectionsText } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, grouped, idSet, listOf, named, WIDTH, wrap } from '../../text/wording.js';
import type { Place } from './read/entry.js';
import { durationText } from './story/duration-text.js';
import type { Election, Finding, LogsReport, Remark, ServerState } from './story/report.js';

/** A server that flaps has thousands of elections, and the latest are the ones that matter. */
const SHOWN = 10;
const ERRORS_SHOWN = 5;

export function renderLogsText(report: LogsReport, { all = false } = {}): string {
  const { findings, elections } = report;
  const first = all ? 0 : Math.max(0, elections.length - SHOWN);
  const sections = [
    serverLines(report),
    caveatLines(report),
    [headline(report)],
    ...findings.map(findingLines),
    errorLines(report, all),
    checkLines(report, all),
    first > 0 ? [`${counted(first, 'earlier election')} not shown; --all shows them.`] : [],
    ...elections.slice(first).map((election, at) => electionLines(election, first + at + 1, report)),
  ];
  return `${sectionsText(sections)}\n`;
}

const STATES: Record<ServerState, string> = {
  leading: 'LEADING',
  following: 'FOLLOWING',
  observing: 'OBSERVING',
  looking: 'LOOKING',
  elected: 'elected',
  joining: 'joining',
  starting: 'starting',
  standalone: 'standalone',
  'not-serving': 'not serving',
  stopped: 'stopped',
  failed: 'failed',
  unknown: 'state unknown',
};

function serverLines({ servers }: LogsReport): string[] {
  const rows = servers.map(({ id, files, state, lastSeen, lastFatal }) => [
    id === null ? `Server in ${files[0]}` : `Server ${id}`,
    STATES[state],
    lastSeen ? `last seen ${lastSeen}` : '',
    lastFatal ? `last fatal error: ${lastFatal.message} (${placeText(lastFatal)})` : '',
  ]);
  return rows.length > 0 ? columns(rows) : [];
}

/** What the logs leave open. */
function caveatLines({ servers, elections, ensemble: { voters, missing } }: LogsReport): string[] {
  const terse = servers
    .filter(({ lacksInfo, state }) => lacksInfo && state !== 'failed')
    .flatMap(({ files }) => files);
  const caveats = [
    terse.length > 0 &&
      `There are no INFO lines in ${listOf([...new Set(terse)])}, and an election that succeeds logs nothing else.`,
    missing.length > 0 &&
      elections.length > 0 &&
      `The voters are a guess: the logs show only ${idSet(voters)} to be voters, and ${named('id', missing)} ${missing.length === 1 ? 'is' : 'are'} missing. Give --config.`,
  ];
  return caveats.flatMap((caveat) => (caveat ? wrap(caveat, WIDTH) : []));
}

function headline(report: LogsReport): string {
  const { findings, errors } = report;
  if (findings.length > 0) return `${endingText(report)}. ${counted(findings.length, 'finding')}:`;
  return `${endingText(report)}. ${errors.length > 0 ? 'They have errors, listed below.' : 'No findings.'}`;
}

/** The logs are those of a minority, which is out of service and has not asked the others who leads. */
function showsNoOthers({ servers, elections, ensemble }: LogsReport): boolean {
  const isOut = servers.every(({ state }) => ['failed', 'stopped', 'not-serving'].includes(state));
  const isMinority = 2 * servers.length < Math.max(3, ensemble.voters.length);
  return isOut && isMinority && (elections.at(-1)?.established ?? true);
}

function endingText(report: LogsReport): string {
  const { status, elections, servers } = report;
  const last = elections.at(-1);
  if (status === 'no-leader' && showsNoOthers(report))
    return `The logs end with ${servers.length > 1 ? 'these servers' : 'this server'} out of service, and do not show whether the others have a leader`;
  if (status === 'no-leader') return 'The logs end with no leader';
  if (status === 'leader' && last) return `The logs end with ${leaderText(last)}`;
  if (last && !last.established) return 'The logs end after a decision, before its outcome';
  const leading = servers.flatMap(({ id, state }) => (state === 'leading' ? (id ?? '?') : []));
  if (!last && leading.length > 0)
    return `The logs end with ${named('server', leading)} LEADING, and do not show a quorum behind it`;
  return last || servers.some(({ lacksInfo }) => lacksInfo)
    ? 'Whether there is a leader is unknown'
    : 'The logs show no election';
}

function errorLines({ errors }: LogsReport, all: boolean): string[] {
  if (errors.length === 0) return [];
  // Each server gets its share, so that a noisy one cannot crowd out the others.
  const shown = [...grouped(errors, ({ server, file }) => `${server ?? file}`).values()].flatMap((own) =>
    all ? own : own.slice(-ERRORS_SHOWN),
  );
  const lines = shown.map((error) => {
    const { message, exception, count } = error;
    const quote =
      exception && !message.includes(exception) ? `${message.replace(/[:.]$/, '')}: ${exception}` : message;
    return `  ${placeText(error)}${count > 1 ? ` (${count} times)` : ''}: ${quote}`;
  });
  const more =
    shown.length < errors.length ? [`  and ${errors.length - shown.length} more; --all shows them`] : [];
  return ['Other errors:', ...lines, ...more];
}

function leaderText({ leader, epoch }: Election): string {
  const who = leader === null ? 'a server that they do not name' : `server ${leader}`;
  return `${who} leading${epoch === null ? '' : ` epoch ${epoch}`}`;
}

function findingLines(finding: Finding): string[] {
  const { kind, message, exception, advice, issue, ongoing } = finding;
  return [
    `${kind}${ongoing ? '' : ' (past)'}: ${message}`,
    `  at ${placeText(finding)}${exception && !message.includes(exception) ? `: ${exception}` : ''}`,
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
  const { began, lost, proposals, established, leader, won, leaderless, joined, absent, check } = election;
  const winner = proposals.findIndex(({ id }) => id === leader);
  const late = proposals.slice(0, Math.max(0, winner)).filter(({ id }) => id !== won?.over);
  const renumbered =
    check?.args.includes('--servers') &&
    ensemble.missing.length === 0 &&
    ensemble.voters.some((id, at) => id !== at + 1);
  const rows: [string, string | false | null | undefined][] = [
    ['began', `${began.message} (${placeText(began)})`],
    ['why', lost && `${lost.message} (${placeText(lost)})`],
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
        (established || leaderless.ms > 0) &&
        `${established ? '' : 'at least '}${durationText(leaderless.ms)}${leaderless.server === null ? '' : `, by the log of server ${leaderless.server}`}`,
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
