import type { ServerId } from '../../../spec/server/ensemble.js';
import { NO_DATA, zxidToHex } from '../../../spec/server/zxid.js';
import { requireWhole } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import { listOf } from '../../text/wording.js';
import { readZooCfg } from '../config/zoo-cfg/read-zoo-cfg.js';
import type { Mode } from './answers/answer.js';
import { askServers } from './answers/ask-servers.js';
import { type KnownServer, MAX_KNOWN_SERVERS } from './answers/known-server.js';
import { lagOf } from './lag.js';
import { findProblems, type Problem } from './problems.js';
import { readPaths, requireFew, withFolders, withIds } from './read-inputs.js';
import { type Restarts, restartsOf } from './restarts.js';
import { successorsOf } from './successors.js';
import { identified, type Voters, votersOf } from './voters.js';

export const DEFAULT_TIMEOUT = 5;
const MAX_TIMEOUT = 3600;
export const DEFAULT_MAX_LAG = 100;

export interface StatusOptions {
  /** Each `HOST:PORT` to ask. Nothing else is ever connected to. */
  readonly connect?: readonly string[];
  /** In seconds, for each command that is sent. */
  readonly timeout?: number;
  /** What `readZooCfg` takes. */
  readonly config?: string;
  /** In place of `config`: the number of voters, with majority quorums. */
  readonly servers?: number;
  /** The id of each server that answered or was asked, in order. */
  readonly myIds?: readonly ServerId[];
  /** How many writes a server may be behind, and still be in step. */
  readonly maxLag?: number;
}

export interface ServerStatus {
  readonly name: string;
  readonly id: ServerId | null;
  /** Null if only its data directory was given. */
  readonly mode: Mode | null;
  readonly release: string | null;
  readonly zxid: string | null;
  readonly nodeCount: number | null;
  /** The least number of the leader's writes that it has yet to apply. */
  readonly behind: number | null;
  readonly disk?: {
    readonly zxid: string | null;
    readonly currentEpoch: number | null;
    readonly acceptedEpoch: number | null;
  };
}

export interface StatusReport extends Restarts {
  readonly format: 'flecheck-status';
  readonly version: 1;
  readonly healthy: boolean;
  readonly voters: Pick<Voters, 'count' | 'from'>;
  readonly servers: readonly ServerStatus[];
  readonly leaders: readonly string[];
  /** Who would win the next election: one of these. Null if the input cannot tell. */
  readonly successors: readonly string[] | null;
  readonly problems: readonly Problem[];
  readonly notes: readonly string[];
}

/** Each path is a file of answers to `srvr`, `stat` or `mntr`, `-` for stdin, or a data directory. */
export async function inspectStatus(
  paths: readonly string[],
  options: StatusOptions = {},
): Promise<StatusReport> {
  const { connect = [], timeout = DEFAULT_TIMEOUT, maxLag = DEFAULT_MAX_LAG } = options;
  validate(paths, options);
  const config = options.config === undefined ? undefined : await readZooCfg(options.config);
  if (config?.standalone)
    throw new InputError(`${config.file}: ZooKeeper would run standalone with this, and has no quorum`);
  const { answered, folders } = await readPaths(paths);
  requireFew(answered.length + connect.length);
  const asked = withIds([...answered, ...(await askServers(connect, timeout))], options.myIds);
  const voters = votersOf(asked.length > 0 ? asked : folders, config, options.servers);
  const servers = withFolders(
    asked.map((server) => identified(server, voters)),
    folders,
  );
  const leaders = servers.filter(({ mode }) => mode === 'leader');
  const problems = findProblems(servers, voters, maxLag);
  return {
    format: 'flecheck-status',
    version: 1,
    healthy: problems.length === 0,
    voters: { count: voters.count, from: voters.from },
    servers: servers.map((server) =>
      statusOf(server, leaders.length === 1 ? lagOf(server, leaders[0], servers)?.writes : undefined),
    ),
    leaders: leaders.map(({ name }) => name),
    successors: successorsOf(servers, voters, problems),
    ...restartsOf(servers, voters, problems),
    problems,
    notes: notesOf(servers, voters),
  };
}

function validate(
  paths: readonly string[],
  { connect = [], timeout, config, servers, maxLag }: StatusOptions,
): void {
  if (paths.length + connect.length === 0)
    throw new InputError(
      'name files with the answers to srvr or mntr, data directories, or servers with --connect',
    );
  requireFew(Math.max(paths.length, connect.length));
  requireWhole('servers', servers, 1, MAX_KNOWN_SERVERS);
  requireWhole('maxLag', maxLag, 0, Number.MAX_SAFE_INTEGER);
  if (timeout !== undefined && !(timeout > 0 && timeout <= MAX_TIMEOUT))
    throw new InputError(`--timeout takes a number of seconds above 0, and up to ${MAX_TIMEOUT}`);
  if (config !== undefined && servers !== undefined)
    throw new InputError('give --servers or --config, not both');
  if (config === '-' && paths.includes('-')) throw new InputError('stdin (-) can be read only once');
}

function statusOf(
  { name, id, mode, release, zxid, nodeCount, folder }: KnownServer,
  behind?: number,
): ServerStatus {
  return {
    name,
    id: id ?? null,
    mode: mode ?? null,
    release: release ?? null,
    zxid: zxid === undefined ? null : zxidToHex(zxid),
    nodeCount: nodeCount ?? null,
    behind: behind ?? null,
    ...(folder && {
      disk: {
        zxid: folder.zxid === NO_DATA ? null : zxidToHex(folder.zxid),
        currentEpoch: folder.currentEpoch ?? null,
        acceptedEpoch: folder.acceptedEpoch ?? null,
      },
    }),
  };
}

function notesOf(servers: readonly KnownServer[], { from }: Voters): string[] {
  const names = (test: (server: KnownServer) => unknown): string =>
    listOf(servers.filter(test).map(({ name }) => name));
  const refused = [...new Set(servers.flatMap((server) => server.refused ?? []))];
  const unnamed = servers.flatMap(({ name, mode, id }) =>
    id === undefined && mode === 'follower' ? name : [],
  );
  const [unlogged, unmeasured] = [
    names(({ folder }) => folder && !folder.hasLogs),
    names(({ mode, zxid }) => zxid === undefined && (mode === 'leader' || mode === 'follower')),
  ];
  return [
    refused.length > 0 &&
      `Not whitelisted on ${names((server) => server.refused?.length)}: ${listOf(refused)}. With 4lw.commands.whitelist=srvr,mntr,conf in zoo.cfg, a server also tells its id, the voters and who is in step.`,
    unlogged &&
      `No transaction log is in the data directory of ${unlogged}. If there is a dataLogDir, name it after the dataDir.`,
    unmeasured && `There is no zxid for ${unmeasured}, so lag is not measured: srvr gives it.`,
    unnamed.length > 1 &&
      from !== 'answers' &&
      `No id is known for ${listOf(unnamed)}, so each is trusted to be a separate voter of this ensemble.`,
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}
