import type { Configuration } from './configuration.js';
import type { ServerId } from './ensemble.js';
import type { Files } from './replica.js';
import { epochOf, makeZxid, type Zxid } from './zxid.js';

/** A client's write. Its author tells apart two writes that a faulty rule gave one zxid. */
export interface Write {
  readonly zxid: Zxid;
  readonly by: ServerId;
}

/** The logs at the start of a run are all prefixes of one history, so one zxid describes each. */
export interface Log {
  /** How far it holds the history from before the run. */
  readonly base: Zxid;
  readonly writes: readonly Write[];
}

export interface Disk {
  /** The log's last zxid, or counter 0 of a later epoch if a snapshot was taken there. */
  readonly zxid: Zxid;
  readonly currentEpoch: number;
  readonly acceptedEpoch: number;
  readonly log: Log;
  /** Only at the depth `replicated`, where `zxid` and `log` say what a restart would load from these. */
  readonly files?: Files;
  /** Who this server takes the members to be. Only a run with a change of membership has it. */
  readonly config?: Configuration;
  /** A newer one that it has heard of: the `.next` file. */
  readonly pending?: Configuration;
  /** In an upgrade: the next release is installed, and every start from now on runs it. */
  readonly upgraded?: true;
  /** The file at its `oraclePath` begins with a 1. */
  readonly granted?: true;
}

export function makeDisk(
  zxid: Zxid,
  currentEpoch = Math.max(0, epochOf(zxid)),
  acceptedEpoch = currentEpoch,
): Disk {
  return { zxid, currentEpoch, acceptedEpoch, log: { base: zxid, writes: [] } };
}

/**
 * Undefined if the log has no entry. The history from before the run is taken to begin with 1.1, or with 0.1
 * if it ends in epoch 0.
 */
export function firstZxidOf({ base, writes }: Log): Zxid | undefined {
  const first = makeZxid(epochOf(base) === 0 ? 0 : 1, 1);
  return base >= first ? first : writes[0]?.zxid;
}

export function lastZxidOf(log: Log): Zxid {
  return log.writes.at(-1)?.zxid ?? log.base;
}

export function hasWrite(log: Log, write: Write): boolean {
  return log.writes.some(({ zxid, by }) => zxid === write.zxid && by === write.by);
}

export function hasAllOf(log: Log, other: Log): boolean {
  return log.base >= other.base && other.writes.every((write) => hasWrite(log, write));
}

export function withWrites(log: Log, writes: readonly Write[]): Log {
  return { base: log.base, writes: [...log.writes, ...writes] };
}
