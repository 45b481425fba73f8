// The data of FOLLOWERINFO and OBSERVERINFO: `Learner.registerWithLeader` and `LearnerHandler.run`.
import type { ServerId } from '../server/ensemble.js';
import type { Zxid } from '../server/zxid.js';
import { ByteReader, bytesOf } from './bytes.js';
import type { LearnerInfoFormat, WireRules } from './rules.js';

export interface LearnerInfo {
  readonly id: ServerId;
  /** 1 if the learner sent none, or the leader reads none. */
  readonly protocol: number;
  readonly configVersion?: Zxid;
}

/** The protocol in which an epoch is agreed before the sync. It came with 3.4.0, and is the only one since. */
const EPOCH_PROTOCOL = 0x10000;

export function encodeLearnerInfo(format: LearnerInfoFormat, id: ServerId, configVersion = 0n): Uint8Array {
  if (format === 'id') return bytesOf(BigInt(id));
  return bytesOf(BigInt(id), EPOCH_PROTOCOL, format === 'config-version' ? configVersion : undefined);
}

/** `own` is the format that the leader itself writes when it is a learner. */
export function decodeLearnerInfo(bytes: Uint8Array, own: LearnerInfoFormat): LearnerInfo {
  const reader = new ByteReader(bytes);
  const id = Number(reader.long());
  const protocol = own !== 'id' && reader.remaining >= 4 ? reader.int() : 1;
  const hasVersion = own === 'config-version' && reader.remaining >= 8;
  return { id, protocol, ...(hasVersion && { configVersion: reader.long() }) };
}

/** Whether a leader takes a learner to speak the protocol that the leader itself does. */
export function shareProtocol(learner: WireRules, leader: WireRules): boolean {
  const own = leader.learnerInfoFormat();
  const protocolOf = (format: LearnerInfoFormat): number =>
    decodeLearnerInfo(encodeLearnerInfo(format, 0), own).protocol;
  return protocolOf(learner.learnerInfoFormat()) === protocolOf(own);
}
