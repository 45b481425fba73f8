// A notification's bytes, without the length that comes before them on a connection:
// `FastLeaderElection.buildMsg`, and the first half of `WorkerReceiver.run`.
import { MESSAGE_VERSION, type PeerState, type Vote } from '../server/vote.js';
import { epochOf } from '../server/zxid.js';
import { type ByteReader, bytesOf, tryToRead } from './bytes.js';
import type { NotificationFormat, WireRules } from './rules.js';

/** The last three are absent where a format, or a reader, has no such field. */
export interface NotificationFields extends Omit<Vote, 'peerEpoch' | 'version'> {
  readonly peerEpoch?: number;
  readonly version?: number;
  /** The sender's active `QuorumVerifier`, as the text of a dynamic configuration file. */
  readonly config?: string;
}

/** The reader goes on to the next message, or an exception ends its thread. */
export type Unparsed = 'dropped' | 'fatal';

const STATES: readonly PeerState[] = ['LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING'];
const SHORTEST = 28;

/** What a format holds of a vote. */
export function fieldsIn(format: NotificationFormat, vote: Vote, config = ''): NotificationFields {
  const { state, leader, zxid, round, peerEpoch } = vote;
  const added = {
    '28-bytes': {},
    '36-bytes': { peerEpoch },
    '40-bytes': { peerEpoch, version: 1 },
    versioned: { peerEpoch, version: MESSAGE_VERSION, config },
  }[format];
  return { state, leader, zxid, round, ...added };
}

export function encodeNotification(format: NotificationFormat, vote: Vote, configText = ''): Uint8Array {
  const { state, leader, zxid, round, peerEpoch, version, config } = fieldsIn(format, vote, configText);
  const epoch = peerEpoch === undefined ? undefined : BigInt(peerEpoch);
  return bytesOf(STATES.indexOf(state), BigInt(leader), zxid, BigInt(round), epoch, version, config);
}

export function decodeNotification(
  bytes: Uint8Array,
  rules: Pick<WireRules, 'notificationFormat' | 'survivesShortNotification'>,
): NotificationFields | Unparsed {
  if (bytes.length < SHORTEST) return 'dropped';
  const fields = tryToRead(bytes, (reader) => readFields(reader, rules.notificationFormat()));
  return fields ?? (rules.survivesShortNotification() ? 'dropped' : 'fatal');
}

/** `own` is the format that the reader itself writes. */
function readFields(reader: ByteReader, own: NotificationFormat): NotificationFields | 'dropped' {
  const length = reader.remaining;
  const state: PeerState | undefined = STATES[reader.int()];
  const vote = { leader: Number(reader.long()), zxid: reader.long(), round: Number(reader.long()) };
  const rest = own !== '28-bytes' && {
    peerEpoch: length === SHORTEST ? epochOf(vote.zxid) : Number(reader.long()),
    ...readVersion(reader, own, length),
  };
  // The two oldest readers take a state that they do not know for LOOKING.
  if (!state && (own === '40-bytes' || own === 'versioned')) return 'dropped';
  return { state: state ?? 'LOOKING', ...vote, ...rest };
}

function readVersion(
  reader: ByteReader,
  own: NotificationFormat,
  length: number,
): Pick<NotificationFields, 'version' | 'config'> {
  if (own === '40-bytes') return { version: reader.remaining >= 4 ? reader.int() : 0 };
  if (own !== 'versioned') return {};
  // It takes 40 bytes to have no version, though they do. It has no case for 36, and reads past their end.
  if (length === SHORTEST || length === 40) return { version: 0 };
  const version = reader.int();
  return version > 1 ? { version, config: reader.text() } : { version };
}

/** The vote as the rules see it. The model's votes have every field, so one that a release lacks is 0. */
export function voteIn({ state, leader, zxid, round, peerEpoch = 0, version = 0 }: NotificationFields): Vote {
  return { leader, zxid, peerEpoch, round, state, version };
}
