import { columns } from '../../text/columns.js';
import { printable, sectionsText } from '../../text/printable.js';
import { counted, grouped, listOf, WIDTH, wrap } from '../../text/wording.js';
import type { ServerStatus, StatusReport } from './inspect-status.js';

const SOURCES: Readonly<Record<StatusReport['voters']['from'], string>> = {
  config: 'from --config',
  servers: 'from --servers',
  conf: 'from the answer to conf',
  mntr: 'from the answer to mntr',
  answers: 'a guess from the servers that were given',
};

const COLUMNS: Readonly<Record<string, (server: ServerStatus) => string | number | null | undefined>> = {
  server: ({ name }) => printable(name),
  id: ({ id }) => id,
  mode: ({ mode }) => mode?.replace('not-serving', 'not serving'),
  zxid: ({ zxid }) => zxid,
  behind: ({ behind }) => behind,
  nodes: ({ nodeCount }) => nodeCount,
  release: ({ release }) => release,
  'zxid on disk': ({ disk }) => disk?.zxid,
  currentEpoch: ({ disk }) => disk?.currentEpoch,
  acceptedEpoch: ({ disk }) => disk?.acceptedEpoch,
};

export function statusText(report: StatusReport): string {
  return sectionsText([
    serverTable(report),
    [`Voters: ${report.voters.count}, ${SOURCES[report.voters.from]}.`, ...successorLines(report)],
    report.problems.flatMap(({ code, message }) => hanging(`${code}: ${message}`)),
    report.notes.flatMap((note) => wrap(note, WIDTH)),
    [...refusalLines(report), healthLine(report), restartLine(report)],
  ]);
}

function hanging(text: string): string[] {
  return wrap(text, WIDTH - 2).map((line, at) => (at === 0 ? line : `  ${line}`));
}

/** A column that no server has a value for is left out. */
function serverTable({ servers }: StatusReport): string[] {
  const shown = Object.entries(COLUMNS).filter(([, cell]) =>
    servers.some((server) => (cell(server) ?? null) !== null),
  );
  const rows = servers.map((server) => shown.map(([, cell]) => `${cell(server) ?? '-'}`));
  return columns([shown.map(([title]) => title), ...rows]);
}

function successorLines({ successors, leaders }: StatusReport): string[] {
  if (!successors) return [];
  const when = leaders.length > 0 ? 'If the leader were lost' : 'If these servers were started';
  if (successors.length === 0) return [`${when}, too few voters are known to be left to elect one.`];
  const who = successors.length > 1 ? `whichever of ${listOf(successors)} has the highest id` : successors[0];
  return hanging(`${when}, ${who} would win, provided that its vote arrives in time.`);
}

function refusalLines({ notRestartable, servers }: StatusReport): string[] {
  const running = notRestartable.filter(({ server }) =>
    servers.some(({ name, mode }) => name === server && mode),
  );
  return [...grouped(running, ({ why }) => why)].flatMap(([why, own]) =>
    hanging(`Do not restart ${own.map(({ server }) => server).join(' or ')}: ${why}.`),
  );
}

function healthLine({ problems, leaders, servers, voters }: StatusReport): string {
  const codes = [...new Set(problems.map(({ code }) => code))];
  const leads = leaders.length === 1 ? ` ${leaders[0]} leads.` : '';
  if (codes.length > 0) {
    const isOnlyUnknown = codes.every((code) => code === 'unseen');
    return `${isOnlyUnknown ? 'NOT KNOWN TO BE HEALTHY' : 'UNHEALTHY'}: ${listOf(codes)}.${leads}`;
  }
  if (leaders.length === 0)
    return servers.some(({ mode }) => mode)
      ? 'HEALTHY: one standalone server, with no ensemble.'
      : 'NO FAULT ON DISK: that does not show whether the servers run.';
  const followers = counted(servers.filter(({ mode }) => mode === 'follower').length, 'follower');
  const reach = voters.from === 'answers' ? ' A server that was not asked may be down.' : '';
  return `HEALTHY: ${leaders[0]} leads, with ${followers}.${reach}`;
}

/** The answer is one line however long, since people and scripts read the last. */
function restartLine({ restartable, restartableIf, servers }: StatusReport): string {
  const choice = (names: readonly string[]): string => {
    const each = names.map((name) => {
      const { mode } = servers.find((server) => server.name === name) ?? {};
      if (mode === 'leader') return `${name} (the leader, which costs an election)`;
      return mode === 'follower' ? name : `${name} (${mode?.replace('not-serving', 'not serving')})`;
    });
    return names.length > 1 ? `any one of ${listOf(each)}` : `only ${each[0]}`;
  };
  const sure = restartable.length > 0 ? choice(restartable) : 'none';
  if (!restartableIf) return `Can be restarted now: ${sure}.`;
  const { condition, servers: more } = restartableIf;
  return `Can be restarted now: ${sure} for certain. If ${condition}, which --config or --servers would settle: ${choice(more)}.`;
}
