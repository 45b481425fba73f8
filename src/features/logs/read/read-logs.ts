import { InputError } from '../../../text/input-error.js';
import type { ServerLog } from './entry.js';
import { joinSegments } from './join-segments.js';
import { readSource, type SourceLog } from './read-source.js';
import type { Segment } from './segments.js';
import { isServersOwn } from './signs.js';
import { findSources, type SourceGroup } from './sources.js';

export interface Logs {
  /** In id order, those with no id last. Two have one id if they ran at the same time. */
  readonly servers: readonly ServerLog[];
  readonly warnings: readonly string[];
}

const BINARY = 'binary data, which is not read; if it is a gzipped log, give it as a file of its own';
const OLD_VOTES =
  'its votes are worded as in ZooKeeper 3.3 or before, and are not read; flecheck knows 3.4.0 and later';
const CLIENT = "it is the log of a ZooKeeper client, which does not show the servers' elections";

/** Each argument is a file, a folder, `-` for stdin, or one of those after `ID=`. */
export async function readLogs(args: readonly string[]): Promise<Logs> {
  const groups = await findSources(args);
  const segments: Segment[] = [];
  const warnings: string[] = [];
  const clients: string[] = [];
  let readable = 0;
  for (const group of groups) {
    const results = [];
    for (const source of group.files) results.push({ name: source.name, ...(await readSource(source)) });
    const logs = results.filter(({ writer }) => writer === 'server');
    for (const { name, binaryLine, oldVoteLine, segments: own } of logs) {
      for (const segment of own) segments.push(segment);
      if (binaryLine) warnings.push(`${name}:${binaryLine}: ${BINARY}`);
      if (oldVoteLine) warnings.push(`${name}:${oldVoteLine}: ${OLD_VOTES}`);
    }
    const others = results.filter(({ writer }) => writer === 'client');
    clients.push(...others.map(({ name }) => name));
    readable += logs.length;
    if (logs.length > 0 || others.length > 0) continue;
    // A log that has just been rotated is empty, and a glob names it with the rest.
    if (groups.length > 1 && !group.isFolder && results[0].bytes === 0)
      warnings.push(`${group.name}: it is empty`);
    else throw new InputError(`${group.name}: ${whyNoLog(group, results)}`);
  }
  if (readable === 0 && clients.length > 0)
    throw new InputError(`${clients[0]}: ${CLIENT}; give the logs of the ZooKeeper servers`);
  if (readable === 0) throw new InputError(`${groups[0].name}: it is empty, and so are the other files`);
  warnings.push(...clients.map((name) => `${name}: ${CLIENT}, so it is not used`));
  const servers = joinSegments(segments).filter(({ entries }) =>
    entries.some(
      (entry) =>
        isServersOwn(entry) || entry.kind === 'error' || entry.kind === 'fatal' || entry.kind === 'disk-full',
    ),
  );
  return { servers, warnings };
}

function whyNoLog({ isFolder }: SourceGroup, results: readonly SourceLog[]): string {
  if (results.some(({ writer }) => writer === 'keeper'))
    return "a log of ClickHouse Keeper, which elects its leader with Raft and not with ZooKeeper's election";
  const [scanned] = results;
  if (isFolder) return "no file in this folder has a line of ZooKeeper's log";
  if (scanned.hasNul) return 'not a ZooKeeper log in UTF-8 text (it is binary, or saved as UTF-16)';
  return `not a ZooKeeper log: ${scanned.bytes === 0 ? 'it is empty' : "it has no line of ZooKeeper's"}`;
}
