import type { ServerId } from '../../../spec/server/ensemble.js';
import { MAX_SERVERS } from '../../ensemble/job/job.js';
import { InputError } from '../../text/input-error.js';
import { listOf } from '../../text/wording.js';
import type { Container } from './manifests/container.js';
import { type QuorumTable, quorumTable } from './quorum-table.js';
import { isWildcard } from './zoo-cfg/address-warnings.js';
import { findMyId, type MyId } from './zoo-cfg/myid.js';
import { sourceName } from './zoo-cfg/read-config-text.js';
import { readServerViews, type ServerView, type ZooCfg } from './zoo-cfg/read-zoo-cfg.js';
import { describeAddress } from './zoo-cfg/server-line.js';
import type { Settings } from './zoo-cfg/settings.js';
import { refusal } from './zoo-cfg/warning.js';
import { isZooServers } from './zoo-cfg/zoo-servers.js';

/** Every set of voters is tried, so each one more doubles the work. */
const MAX_LISTED_VOTERS = MAX_SERVERS;
const MAX_GROUP_MEMBERS = 64;
const MAX_LISTED_SERVERS = 1000;
const MAX_SOURCES = 100;

/** One server's configuration. */
export interface Source extends ZooCfg {
  readonly settings: Settings;
  readonly myId?: MyId;
  /** Which argument it comes from, counted from 0. */
  readonly input: number;
  readonly container?: Container;
  /** Sources with equal ensembles share one table. */
  readonly table: QuorumTable;
}

export async function readSources(names: readonly string[], myIds?: readonly ServerId[]): Promise<Source[]> {
  if (names.length === 0) throw new InputError('name a zoo.cfg, - for stdin, or the value of ZOO_SERVERS');
  if (names.length > MAX_SOURCES)
    throw new InputError(`${names.length} files are past the limit of ${MAX_SOURCES}`);
  if (names.indexOf('-') !== names.lastIndexOf('-')) throw new InputError('stdin (-) can be read only once');

  const read: Omit<Source, 'table'>[] = [];
  for (const [input, name] of names.entries()) {
    const valueName = names.length > 1 ? `ZOO_SERVERS #${input + 1}` : undefined;
    const views = await readServerViews(name, valueName);
    requireOneEnsemble(views, name);
    for (const { config, settings, container } of views) {
      requireListable(config);
      const warnings = [...config.warnings];
      const path = container || name === '-' || isZooServers(name) ? undefined : name;
      const given = myIds && { id: myIds[read.length], file: '--myid' };
      const myId = config.standalone ? undefined : (given ?? (await findMyId(path, settings, warnings)));
      read.push({ ...config, warnings, settings, myId, input, container });
    }
    if (read.length > MAX_SOURCES)
      throw new InputError(`${read.length} servers are past the limit of ${MAX_SOURCES}`);
  }
  if (myIds && myIds.length !== read.length) {
    const each = read.some(({ container }) => container) ? 'server' : 'file';
    throw new InputError(`--myid: give one id for each ${each} (${read.length}), not ${myIds.length}`);
  }

  const tables = new Map<string, QuorumTable>();
  return read.map((source) => {
    const key = JSON.stringify(source.ensemble);
    const table = tables.get(key) ?? quorumTable(source.ensemble);
    tables.set(key, table);
    // One myid file that several of the files lead to belongs to one of them at most.
    const isShared =
      !myIds &&
      !source.container &&
      read.some(({ file, myId }) => file !== source.file && myId?.file === source.myId?.file);
    return { ...source, table, myId: isShared ? undefined : source.myId };
  });
}

/** A manifest may run two ensembles side by side. Their equal ids are no fault, and a report is about one. */
function requireOneEnsemble(views: readonly ServerView[], name: string): void {
  const addressesOf = ({ config }: ServerView): string[] =>
    config.servers.flatMap(({ addresses }) =>
      addresses.filter(({ host }) => !isWildcard(host)).map(describeAddress),
    );
  const first = new Set(addressesOf(views[0]));
  const apart = views.filter((view) => !addressesOf(view).some((address) => first.has(address)));
  // One server with another list is more likely a mistake than an ensemble.
  if (apart.length < 2 || views.length - apart.length < 2 || views.some(({ config }) => config.standalone))
    return;
  const names = listOf(apart.map(({ container }) => `${container?.name}`));
  const cause = `${names} list none of the servers that ${views[0].container?.name} does; give one ensemble at a time`;
  throw refusal({ file: sourceName(name) }, cause);
}

export function requireListable({ file, ensemble, servers }: ZooCfg): void {
  const sizes = [
    [ensemble.voters.length, 'voters', MAX_LISTED_VOTERS],
    [ensemble.groups?.flatMap(({ members }) => members).length ?? 0, 'members of groups', MAX_GROUP_MEMBERS],
    [servers.length, 'servers', MAX_LISTED_SERVERS],
  ] as const;
  for (const [size, what, limit] of sizes) {
    if (size > limit) throw refusal({ file }, `${size} ${what} are past the limit of ${limit}`);
  }
}
