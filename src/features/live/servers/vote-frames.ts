// The bytes on an election connection: `QuorumCnxManager.InitialMessage` and `FastLeaderElection.buildMsg`.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { MESSAGE_VERSION, type Notification } from '../../../../spec/server/vote.js';
import { HOST } from '../../java/member-settings.js';

const GREETING_VERSION = -65_536n;
const STATES = ['LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING'] as const;

/** `port` is where the caller may be called back. */
export function greeting(from: ServerId, port: number): Buffer {
  const head = Buffer.alloc(16);
  head.writeBigInt64BE(GREETING_VERSION);
  head.writeBigInt64BE(BigInt(from), 8);
  return Buffer.concat([head, withLength(Buffer.from(`${HOST}:${port}`))]);
}

/** Before 3.5 a greeting is the caller's id alone. */
export function greetingLength(bytes: Buffer): number {
  return bytes.readBigInt64BE() < 0n ? 20 + bytes.readInt32BE(16) : 8;
}

export function callerOf(frame: Buffer): ServerId {
  return Number(frame.readBigInt64BE(frame.length === 8 ? 0 : 8));
}

export function voteFrameLength(bytes: Buffer): number {
  return 4 + bytes.readInt32BE();
}

export function withLength(bytes: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

export function readVote(from: ServerId, bytes: Buffer): Notification {
  return {
    from,
    state: STATES[bytes.readInt32BE()],
    leader: Number(bytes.readBigInt64BE(4)),
    zxid: bytes.readBigInt64BE(12),
    round: Number(bytes.readBigInt64BE(20)),
    peerEpoch: Number(bytes.readBigInt64BE(28)),
    version: MESSAGE_VERSION,
  };
}

/** The bytes of a vote that no server sent. Its format and configuration are those of `sample`, a real one. */
export function writeVote({ state, leader, zxid, round, peerEpoch }: Notification, sample: Buffer): Buffer {
  const bytes = Buffer.from(sample);
  bytes.writeInt32BE(STATES.indexOf(state));
  for (const [at, value] of [leader, zxid, round, peerEpoch].entries())
    bytes.writeBigInt64BE(BigInt(value), 4 + 8 * at);
  return bytes;
}
