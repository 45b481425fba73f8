// What a server has on disk, read without its help.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { highestZxid, type Zxid, zxidFromHex } from '../../../../spec/server/zxid.js';
import { parseLog } from './transaction-log.js';

export const DATA_FOLDER = 'version-2';

export interface RealDisk {
  /** What a restart would load: the last entry of the log, or the highest snapshot if that is later. */
  readonly zxid: Zxid;
  readonly currentEpoch: number;
  readonly acceptedEpoch: number;
  readonly snapshot: Zxid;
  readonly logged: readonly Zxid[];
}

export interface DataFile {
  readonly path: string;
  /** The zxid in its name: the first of a log, and the last that a snapshot is sure to hold. */
  readonly label: Zxid;
}

export function readDisk(dataDir: string): RealDisk {
  const folder = join(dataDir, DATA_FOLDER);
  const logged = dataFiles(folder, 'log').flatMap(({ path }) => parseLog(readIfThere(path)).zxids);
  const snapshot = highestZxid(dataFiles(folder, 'snapshot').map(({ label }) => label));
  return {
    zxid: highestZxid([snapshot, ...logged]),
    currentEpoch: Number(readIfThere(join(folder, 'currentEpoch'))),
    acceptedEpoch: Number(readIfThere(join(folder, 'acceptedEpoch'))),
    snapshot,
    logged,
  };
}

/** Oldest first. Like ZooKeeper, this takes `log.1.bak` for a log too. */
export function dataFiles(folder: string, kind: 'log' | 'snapshot'): DataFile[] {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const [prefix, hex = ''] = name.split('.');
      if (prefix !== kind || !/^[\da-f]{1,16}$/i.test(hex)) return [];
      return { path: join(folder, name), label: zxidFromHex(`0x${hex}`) };
    })
    .sort((a, b) => Number(a.label - b.label));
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
