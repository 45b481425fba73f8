import { counterOf, epochOf, highestZxid } from '../../../spec/server/zxid.js';
import type { KnownServer } from './answers/known-server.js';

export interface Lag {
  /** The writes that it has yet to apply. Across epochs, only those of the leader's epoch can be counted. */
  readonly writes: number;
  readonly isEpochBehind: boolean;
}

export function isLearner({ mode }: KnownServer): boolean {
  return mode === 'follower' || mode === 'observer';
}

/**
 * A leader shows the counter 0 of its own epoch until its first write, while its followers still show the
 * last write of an earlier one. They are then compared with each other.
 */
export function lagOf(
  server: KnownServer,
  leader: KnownServer,
  all: readonly KnownServer[],
): Lag | undefined {
  const { zxid } = server;
  if (zxid === undefined || leader.zxid === undefined || !isLearner(server)) return undefined;
  if (zxid >= leader.zxid) return { writes: 0, isEpochBehind: false };
  if (counterOf(leader.zxid) > 0) {
    const isEpochBehind = epochOf(zxid) < epochOf(leader.zxid);
    return { writes: isEpochBehind ? counterOf(leader.zxid) : Number(leader.zxid - zxid), isEpochBehind };
  }
  const written = all.flatMap((other) =>
    isLearner(other) && counterOf(other.zxid ?? 0n) > 0 ? (other.zxid ?? []) : [],
  );
  const last = highestZxid([zxid, ...written.filter((other) => other < (leader.zxid ?? 0n))]);
  return last === zxid ? { writes: 0, isEpochBehind: false } : lagOf(server, { ...leader, zxid: last }, all);
}

/** Whether the two have applied the same writes, by their zxids, and yet hold different numbers of nodes. */
export function hasDiverged(server: KnownServer, leader: KnownServer): boolean {
  const { zxid, nodeCount } = server;
  if (zxid === undefined || leader.zxid === undefined || !isLearner(server)) return false;
  const isLevel = zxid === leader.zxid || (counterOf(leader.zxid) === 0 && zxid < leader.zxid);
  // 3.5 added the node /zookeeper/config, so the counts differ by one during an upgrade from 3.4.
  const slack = Number(server.release?.startsWith('3.4.') !== leader.release?.startsWith('3.4.'));
  return isLevel && Math.abs((nodeCount ?? Number.NaN) - (leader.nodeCount ?? Number.NaN)) > slack;
}
