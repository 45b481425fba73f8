import { stripVTControlCharacters } from 'node:util';
import { NOBODY } from '../../../../spec/server/vote.js';
import { remembered } from '../../../engine/store/memo.js';
import { InputError } from '../../../text/input-error.js';
import type { Entry, Message, ServerLog } from './entry.js';
import { gapAt, Lane } from './lane.js';
import { idIn, type Prefix, prefixOf, timeIn } from './layout.js';
import { readMessages } from './messages.js';
import { type Scanned, scanFile } from './scan.js';
import { type Segment, splitByServer } from './segments.js';
import { findSources, type Source, type SourceGroup } from './sources.js';
import { stitch } from './stitch.js';

export interface Logs {
  /** In id order, those with no id last. Two have one id if they ran at the same time. */
  readonly servers: readonly ServerLog[];
  readonly warnings: readonly string[];
}

/** Lines that other programs and config files have too, so they do not make a file ZooKeeper's. */
const COMMONPLACE: readonly Message['kind'][] = ['gap', 'member', 'listening'];
const BINARY = 'binary data, which is not read; if it is a gzipped log, give it as a file of its own';

/** Each argument is a file, a folder, `-` for stdin, or one of those after `ID=`. */
export async function readLogs(args: readonly string[]): Promise<Logs> {
  const groups = await findSources(args);
  const segments: Segment[] = [];
  const warnings: string[] = [];
  let readable = 0;
  for (const group of groups) {
    const results = [];
    for (const source of group.files) results.push({ name: source.name, ...(await readSource(source)) });
    const logs = results.filter(({ isLog }) => isLog);
    for (const { name, binaryLine, segments: own } of logs) {
      for (const segment of own) segments.push(segment);
      if (binaryLine) warnings.push(`${name}:${binaryLine}: ${BINARY}`);
    }
    readable += logs.length;
    if (logs.length > 0) continue;
    // A log that has just been rotated is empty, and a glob names it with the rest.
    if (groups.length > 1 && !group.isFolder && results[0].bytes === 0)
      warnings.push(`${group.name}: it is empty`);
    else throw new InputError(`${group.name}: ${whyNoLog(group, results[0])}`);
  }
  if (readable === 0) throw new InputError(`${groups[0].name}: it is empty, and so are the other files`);
  const servers = stitch(segments).filter(({ entries }) =>
    entries.some(({ kind }) => !COMMONPLACE.includes(kind)),
  );
  return { servers, warnings };
}

function whyNoLog({ isFolder }: SourceGroup, scanned: Scanned): string {
  if (isFolder) return "no file in this folder has a line of ZooKeeper's log";
  if (scanned.hasNul) return 'not a ZooKeeper log in UTF-8 text (it is binary, or saved as UTF-16)';
  return `not a ZooKeeper log: ${scanned.bytes === 0 ? 'it is empty' : "it has no line of ZooKeeper's"}`;
}

async function readSource(source: Source): Promise<Scanned & { isLog: boolean; segments: Segment[] }> {
  const lanes = new Map<string, { lane: Lane; name: string }>();
  let prefix: Prefix = { name: '', pid: '' };
  let hasMessage = false;
  const scanned = await scanFile(source.path, source.name, (raw, line) => {
    if (line === 1 && /\r[^\r]/.test(raw))
      throw new InputError(`${source.name}: its lines end in CR alone, not in LF or CRLF`);
    const text = stripVTControlCharacters(raw).trimStart();
    for (const [reading, column] of readMessages(text)) {
      const time = timeIn(text, column);
      const own = prefixOf(text);
      // journald puts no prefix on the later lines of one message.
      if (own.name || time) prefix = own;
      const key = `${prefix.name} ${prefix.pid}`;
      if (reading.kind === 'cause') {
        lanes.get(key)?.lane.addCause(reading.cause, line);
        continue;
      }
      const id = reading.id ?? idIn(text);
      const entry = { ...reading, file: source.name, line, id, time, cause: null, count: 1, lastTime: time };
      requireSafeIds(entry);
      hasMessage ||= !COMMONPLACE.includes(entry.kind);
      // Whoever left lines out did not say whose.
      if (entry.kind === 'gap')
        for (const { lane } of lanes.values()) lane.add(gapAt({ ...entry, id: null }));
      else remembered(lanes, key, () => ({ lane: new Lane(), name: prefix.name })).lane.add(entry);
    }
  });
  const segments = [...lanes.values()].flatMap(({ lane, name }) =>
    splitByServer(lane.entries(), source, name),
  );
  if (segments.length === 1) segments[0].endMs = lastTimeIn(scanned.tail) ?? segments[0].endMs;
  return { ...scanned, isLog: hasMessage || (scanned.namesZooKeeper && !scanned.hasNul), segments };
}

function lastTimeIn(tail: string): number | undefined {
  const times = tail.split('\n').map((line) => timeIn(line.slice(0, 120)));
  return times.findLast((time) => time !== null)?.ms;
}

function requireSafeIds(entry: Entry): void {
  const others =
    entry.kind === 'vote' ? [entry.vote.from, entry.vote.leader] : 'peer' in entry ? [entry.peer] : [];
  if ([entry.id ?? 0, ...others].some((id) => id !== NOBODY && !Number.isSafeInteger(id)))
    throw new InputError(`${entry.file}:${entry.line}: a server id must be below 2^53`);
}
