// Whether a server would start from its data directory, and with what. Nothing is written.
import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { counterOf, epochOf, NO_DATA, type Zxid, zxidToHex } from '../../../../spec/server/zxid.js';
import { fileError, MEBIBYTE } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { DATA_FOLDER, type DataFile, dataFiles } from './data-folder.js';
import { parseLog } from './transaction-log.js';

const MAX_LOG_MIB = 1024;
const SNAPSHOT_END = Buffer.from('\0\0\0\x01/', 'latin1');

export interface DiskFault {
  readonly code:
    | 'myid'
    | 'epoch-file'
    | 'empty-log'
    | 'cut-log'
    | 'corrupt-log'
    | 'missing-log'
    | 'cut-snapshot'
    | 'no-snapshot';
  readonly message: string;
}

export interface Folder {
  readonly id?: ServerId;
  readonly currentEpoch?: number;
  readonly acceptedEpoch?: number;
  /** What a restart would load, or `NO_DATA`. */
  readonly zxid: Zxid;
  /** False if the logs may be in a `dataLogDir` that was not given, so that the real zxid may be higher. */
  readonly hasLogs: boolean;
  readonly faults: readonly DiskFault[];
}

const LOG_DAMAGE = {
  empty: 'is empty, and most releases do not start until it is removed',
  cut: 'ends inside an entry, and a restart drops the rest of it',
  corrupt: 'has a bad header or checksum, so the server cannot start',
};

/** A `dataLogDir` has logs, and nothing else that a `dataDir` has. */
export function isLogFolder(path: string): boolean {
  return reading(path, () => {
    const { home, files } = layoutOf(path);
    if (!existsSync(files) || dataFiles(files, 'log').length === 0) return false;
    const marks = [join(home, 'myid'), join(files, 'currentEpoch')];
    return dataFiles(files, 'snapshot').length === 0 && !marks.some(existsSync);
  });
}

export function inspectFolder(dataDir: string, dataLogDir: string): Folder {
  return reading(dataDir, () => {
    const { home, files } = layoutOf(dataDir);
    const list = (folder: string, kind: 'log' | 'snapshot'): DataFile[] =>
      existsSync(folder) ? dataFiles(folder, kind) : [];
    const [snapshots, logs] = [list(files, 'snapshot'), list(layoutOf(dataLogDir).files, 'log')];
    const faults: DiskFault[] = [];
    const id = readNumber(join(home, 'myid'), 'myid', faults);
    const currentEpoch = readNumber(join(files, 'currentEpoch'), 'epoch-file', faults);
    const acceptedEpoch = readNumber(join(files, 'acceptedEpoch'), 'epoch-file', faults);
    // A copy of `version-2` alone has no myid above it, and a standalone server has neither myid nor epochs.
    if (home === dataDir && currentEpoch !== undefined && !existsSync(join(home, 'myid')))
      faults.push({ code: 'myid', message: `${home} has no myid, so the server cannot start` });
    const zxid = restore(snapshots, logs, faults);
    const folder = { id, currentEpoch, acceptedEpoch, zxid, hasLogs: logs.length > 0 };
    const hasEpochs = !faults.some(({ code }) => code === 'epoch-file');
    return { ...folder, faults: [...faults, ...(hasEpochs ? epochFaults(folder, files) : [])] };
  });
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw fileError((error as NodeJS.ErrnoException).path ?? path, 'read', error);
  }
}

/** The user may name a `dataDir`, or the `version-2` inside it. */
function layoutOf(path: string): { home: string; files: string } {
  if ([DATA_FOLDER, 'myid'].some((name) => existsSync(join(path, name))))
    return { home: path, files: join(path, DATA_FOLDER) };
  const hasData = dataFiles(path, 'log').length + dataFiles(path, 'snapshot').length > 0;
  if (hasData || basename(resolve(path)) === DATA_FOLDER)
    return { home: dirname(resolve(path)), files: path };
  throw new InputError(`${path}: not a data directory: it has no myid, ${DATA_FOLDER}, log or snapshot`);
}

/** ZooKeeper parses the first line of each of these files as it stands. */
function readNumber(path: string, code: DiskFault['code'], faults: DiskFault[]): number | undefined {
  if (!existsSync(path)) return undefined;
  const [line] = readPart(path, 0, 32)
    .toString()
    .split(/[\r\n]/, 1);
  if (/^[+-]?\d{1,15}$/.test(line)) return Number(line);
  const fault = line === '' ? 'is empty' : 'is not a bare number';
  faults.push({ code, message: `${path} ${fault}, so the server cannot start` });
  return undefined;
}

/** Mirrors `FileTxnSnapLog.restore`: the newest whole snapshot, and then the logs that can go past it. */
function restore(snapshots: readonly DataFile[], logs: readonly DataFile[], faults: DiskFault[]): Zxid {
  const newest = snapshots.findLastIndex(({ path }) => isWholeSnapshot(path));
  for (const { path } of snapshots.slice(newest + 1))
    faults.push({ code: 'cut-snapshot', message: `${path} is cut short, unless it is still being written` });
  const snapshot = snapshots[newest]?.label ?? NO_DATA;
  const first = logs.findLastIndex(({ label }) => label <= snapshot);
  let zxid = snapshot;
  for (const { path } of logs.slice(Math.max(0, first))) {
    const { zxids, damage } = parseLog(readLog(path));
    if (damage) faults.push({ code: `${damage}-log`, message: `${path} ${LOG_DAMAGE[damage]}` });
    const next = zxids.find((logged) => logged > zxid);
    if (next === undefined) continue;
    if (next > zxid + 1n && counterOf(next) > 1 && zxid !== NO_DATA) {
      const message = `the writes between ${zxidToHex(zxid)} and ${zxidToHex(next)} are in no log before ${path}`;
      faults.push({ code: 'missing-log', message });
    }
    zxid = zxids[zxids.length - 1];
  }
  if (newest < 0 && zxid !== NO_DATA) {
    const message = `${dirname(logs[0].path)} has logged writes but no whole snapshot, which only 3.4 and the first releases of 3.5 start from`;
    faults.push({ code: 'no-snapshot', message });
  }
  return zxid;
}

function readLog(path: string): Buffer {
  const status = statSync(path);
  if (!status.isFile()) throw new InputError(`${path}: not a plain file`);
  if (status.size > MAX_LOG_MIB * MEBIBYTE)
    throw new InputError(`${path}: larger than the limit of ${MAX_LOG_MIB} MiB`);
  return readFileSync(path);
}

/** Mirrors `SnapStream.isValidSnapshot`. The end of a compressed one cannot be seen without unpacking it. */
function isWholeSnapshot(path: string): boolean {
  const { size } = statSync(path);
  if (size < 10) return false;
  const { length } = SNAPSHOT_END;
  return /\.(gz|snappy)$/.test(path) || readPart(path, size - length, length).equals(SNAPSHOT_END);
}

function readPart(path: string, from: number, length: number): Buffer {
  if (!statSync(path).isFile()) throw new InputError(`${path}: not a plain file`);
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, from));
  } finally {
    closeSync(file);
  }
}

/** Mirrors `QuorumPeer.loadDataBase`, where a missing file stands for the epoch of the last zxid. */
function epochFaults(folder: Omit<Folder, 'faults'>, files: string): DiskFault[] {
  const logged = Math.max(0, epochOf(folder.zxid));
  const { currentEpoch = logged, acceptedEpoch = logged } = folder;
  const fault = (message: string): DiskFault[] => [
    { code: 'epoch-file', message: `in ${files}, ${message}, so the server refuses to start` },
  ];
  if (currentEpoch < logged)
    return fault(`currentEpoch is ${currentEpoch}, older than the last zxid, ${zxidToHex(folder.zxid)}`);
  // Without the logs, the epoch that stands in for a missing file is not known.
  if (acceptedEpoch >= currentEpoch || (folder.acceptedEpoch === undefined && !folder.hasLogs)) return [];
  return fault(`acceptedEpoch is ${folder.acceptedEpoch ?? 'missing'} while currentEpoch is ${currentEpoch}`);
}
