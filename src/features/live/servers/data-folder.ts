// What a server has on disk, read without its help.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { highestZxid, type Zxid } from '../../../../spec/server/zxid.js';

export const DATA_FOLDER = 'version-2';
const LOG_HEADER = 16;
/** An entry has a checksum and a length before its bytes, and one more byte after them. */
const ENTRY_HEADER = 12;
/** In those bytes, after a session and a request number. */
const ZXID_AT = 12;

export interface RealDisk {
  /** What a restart would load: the last entry of the log, or the highest snapshot if that is later. */
  readonly zxid: Zxid;
  readonly currentEpoch: number;
  readonly acceptedEpoch: number;
  readonly snapshot: Zxid;
  readonly logged: readonly Zxid[];
}

export function readDisk(dataDir: string): RealDisk {
  const folder = join(dataDir, DATA_FOLDER);
  const names = readdirSync(folder);
  const labelsOf = (kind: string): Zxid[] =>
    names.flatMap((name) => (name.startsWith(`${kind}.`) ? BigInt(`0x${name.split('.')[1]}`) : []));
  const read = (name: string): Buffer => readIfThere(join(folder, name));
  const logged = names.filter((name) => name.startsWith('log.')).flatMap((name) => entriesOf(read(name)));
  const snapshot = highestZxid(labelsOf('snapshot'));
  return {
    zxid: highestZxid([snapshot, ...logged]),
    currentEpoch: Number(read('currentEpoch')),
    acceptedEpoch: Number(read('acceptedEpoch')),
    snapshot,
    logged,
  };
}

/** A running server may delete a log between the listing and the reading. */
function readIfThere(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}

/** A log is padded with zeros, so its entries end at a length of 0. */
function entriesOf(log: Buffer): Zxid[] {
  const zxids: Zxid[] = [];
  for (let at = LOG_HEADER; at + ENTRY_HEADER <= log.length; ) {
    const length = log.readInt32BE(at + 8);
    const end = at + ENTRY_HEADER + length + 1;
    if (length <= 0 || end > log.length) break;
    zxids.push(log.readBigInt64BE(at + ENTRY_HEADER + ZXID_AT));
    at = end;
  }
  return zxids;
}
