// `ZKDatabase` and its files: how memory, the log and the snapshot change one another.
import type { Disk } from '../server/disk.js';
import { type Entry, type Files, logOf, type Memory } from '../server/replica.js';
import type { View } from '../server/server.js';
import { NOBODY } from '../server/vote.js';
import { highestZxid, NO_DATA, type Zxid } from '../server/zxid.js';

const EMPTY: Memory = { writes: [], committedLog: [], queue: [], lateQueue: [] };
const NO_FILES: Files = { log: [], snapshot: null };

export function memoryOf({ memory = EMPTY }: View): Memory {
  return memory;
}

export function filesOf({ files = NO_FILES }: Disk): Files {
  return files;
}

export function withMemory<T extends View>(view: T, changes: Partial<Memory>): T {
  return { ...view, memory: { ...memoryOf(view), ...changes } };
}

export function sameEntry(a: Entry, b: Entry): boolean {
  return a.zxid === b.zxid && a.by === b.by;
}

export function hasEntry(entries: readonly Entry[], entry: Entry): boolean {
  return entries.some((other) => sameEntry(other, entry));
}

/** A disk's writes are in its log, above an empty snapshot. A zxid that is no write's is that of a snapshot. */
export function withFirstFiles(disk: Disk, past: readonly Zxid[]): Disk {
  const log = past
    .filter((zxid) => zxid <= disk.zxid)
    .map((zxid, at) => ({ zxid, by: NOBODY, place: at + 1 }));
  if (disk.zxid === NO_DATA) return withFiles(disk, NO_FILES);
  const isLogged = disk.zxid === (log.at(-1)?.zxid ?? 0n);
  return withFiles(disk, {
    log,
    snapshot: isLogged ? { zxid: 0n, writes: [] } : { zxid: disk.zxid, writes: log },
  });
}

/** The disk's `zxid` and `log` go on saying what a restart would load, as at the other depths. */
export function withFiles(disk: Disk, files: Files): Disk {
  const { zxid, writes } = restored(files);
  return { ...disk, zxid, log: logOf(writes), files };
}

/** `FileTxnSnapLog.restore`. */
export function restored({ log, snapshot }: Files): {
  zxid: Zxid;
  writes: Entry[];
  replayed: readonly Entry[];
} {
  const { zxid, writes } = snapshot ?? { zxid: NO_DATA, writes: [] };
  const replayed = entriesAfter(zxid, log);
  return {
    zxid: highestZxid([zxid, ...replayed.map((entry) => entry.zxid)]),
    writes: joined(writes, replayed),
    replayed,
  };
}

/** `ZKDatabase.loadDataBase`, into a memory that has been cleared. */
export function rebuilt<T extends View>(view: T): T {
  const { zxid, writes, replayed } = restored(filesOf(view.disk));
  return { ...withMemory(view, { writes, committedLog: replayed }), lastZxid: zxid };
}

/** `ZKDatabase.fastForwardDataBase`: all that is logged above memory's zxid is applied, committed or not. */
export function fastForwarded<T extends View>(view: T): T {
  return applied(view, entriesAfter(view.lastZxid, filesOf(view.disk).log), true);
}

/** `ZooKeeperServer.processTxn`. */
export function applied<T extends View>(view: T, entries: readonly Entry[], joinsCommittedLog: boolean): T {
  if (entries.length === 0) return view;
  const { writes, committedLog } = memoryOf(view);
  const last = committedLog.at(-1)?.zxid ?? NO_DATA;
  const changes = {
    writes: joined(writes, entries),
    committedLog: joinsCommittedLog
      ? [...committedLog, ...entries.filter(({ zxid }) => zxid > last)]
      : committedLog,
  };
  return {
    ...withMemory(view, changes),
    lastZxid: highestZxid([view.lastZxid, ...entries.map(({ zxid }) => zxid)]),
  };
}

export function logged<T extends View>(view: T, entries: readonly Entry[]): T {
  if (entries.length === 0) return view;
  const files = filesOf(view.disk);
  return { ...view, disk: withFiles(view.disk, { ...files, log: [...files.log, ...entries] }) };
}

/** `ZooKeeperServer.takeSnapshot`. One with a lower label than an earlier one is written too, and never read. */
export function snapshotted<T extends View>(view: T): T {
  const files = filesOf(view.disk);
  if (files.snapshot && files.snapshot.zxid > view.lastZxid) return view;
  const snapshot = { zxid: view.lastZxid, writes: memoryOf(view).writes };
  return { ...view, disk: withFiles(view.disk, { ...files, snapshot }) };
}

/**
 * `ZKDatabase.truncateLog` cuts after the first entry at or above the target, and leaves snapshots alone. Null
 * if there is no such entry.
 */
export function truncated<T extends View>(view: T, target: Zxid): T | null {
  const files = filesOf(view.disk);
  const last = files.log.findIndex(({ zxid }) => zxid >= target);
  if (last < 0) return null;
  const disk = withFiles(view.disk, { ...files, log: files.log.slice(0, last + 1) });
  return { ...rebuilt({ ...view, disk }), lastZxid: target };
}

/** A reader of the log skips to the first entry above the zxid, and then reads every entry. */
function entriesAfter(zxid: Zxid, log: readonly Entry[]): readonly Entry[] {
  const first = log.findIndex((entry) => entry.zxid > zxid);
  return first < 0 ? [] : log.slice(first);
}

function joined(writes: readonly Entry[], more: readonly Entry[]): Entry[] {
  const all = [...writes];
  for (const entry of more) if (!hasEntry(all, entry)) all.push(entry);
  return all.sort((a, b) => Number(a.zxid - b.zxid) || a.by - b.by);
}
