// The bytes between a learner and its leader: jute's `QuorumPacket`.
import type { Zxid } from '../../../../spec/server/zxid.js';

/** By their numbers in `Leader`. */
// biome-ignore format: a table
const TYPES = [
  'UNKNOWN', 'REQUEST', 'PROPOSAL', 'ACK', 'COMMIT', 'PING', 'REVALIDATE', 'SYNC', 'INFORM', 'COMMITANDACTIVATE',
  'NEWLEADER', 'FOLLOWERINFO', 'UPTODATE', 'DIFF', 'TRUNC', 'SNAP', 'OBSERVERINFO', 'LEADERINFO', 'ACKEPOCH',
] as const;
const DATA = 16;
/** A snapshot follows its SNAP with no length. It ends in this string, which has its own length before it. */
const SNAPSHOT_END = Buffer.from('\0\0\0\nBenWasHere');

export type PacketType = (typeof TYPES)[number];

export interface Packet {
  readonly type: PacketType;
  readonly zxid: Zxid;
  /** In an ACKEPOCH. */
  readonly currentEpoch?: number;
  /** The data of a FOLLOWERINFO or an OBSERVERINFO. */
  readonly learnerInfo?: Buffer;
}

export interface RealPacket extends Packet {
  readonly bytes: Buffer;
}

export function packetLength(bytes: Buffer): number | undefined {
  // A length or a count of -1 stands for null.
  const afterString = (at: number): number => at + 4 + Math.max(0, bytes.readInt32BE(at));
  let end = afterString(DATA - 4);
  const identities = bytes.readInt32BE(end);
  end += 4;
  for (let left = identities; left > 0; left--) end = afterString(afterString(end));
  if (TYPES[bytes.readInt32BE()] !== 'SNAP') return end;
  const last = bytes.indexOf(SNAPSHOT_END, end);
  return last < 0 ? undefined : last + SNAPSHOT_END.length;
}

export function readPacket(bytes: Buffer): RealPacket {
  const type = TYPES[bytes.readInt32BE()] ?? 'UNKNOWN';
  const zxid = bytes.readBigInt64BE(4);
  if (type === 'ACKEPOCH') return { type, zxid, bytes, currentEpoch: bytes.readInt32BE(DATA) };
  if (type !== 'FOLLOWERINFO' && type !== 'OBSERVERINFO') return { type, zxid, bytes };
  return { type, zxid, bytes, learnerInfo: bytes.subarray(DATA, DATA + bytes.readInt32BE(DATA - 4)) };
}
