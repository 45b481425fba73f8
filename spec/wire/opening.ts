// The first message on an election connection: `QuorumCnxManager.startConnection` and `handleConnection`.
import type { ServerId } from '../server/ensemble.js';
import { type ByteReader, bytesOf, tryToRead } from './bytes.js';
import type { OpeningFormat, OpeningReader } from './rules.js';

export interface Opening {
  readonly id: ServerId;
  /** Where the caller may be called back, each as `host:port`. With none, the configured address is used. */
  readonly addresses: readonly string[];
}

/** `PROTOCOL_VERSION_V1` and `V2`. They are negative so that they cannot be taken for an id. */
const OPENING_VERSIONS = { address: -65_536n, addresses: -65_535n } as const;

export function encodeOpening(format: OpeningFormat, { id, addresses }: Opening): Uint8Array {
  if (format === 'id') return bytesOf(BigInt(id));
  const announced = format === 'address' ? addresses.slice(0, 1) : addresses;
  return bytesOf(OPENING_VERSIONS[format], BigInt(id), announced.join('|'));
}

/** Null if the listener hangs up without having learnt who called, so that it does not call back either. */
export function decodeOpening(bytes: Uint8Array, reader: OpeningReader): Opening | null {
  return tryToRead(bytes, (input) => readOpening(input, reader)) ?? null;
}

function readOpening(input: ByteReader, reader: OpeningReader): Opening | null {
  const first = input.long();
  if (first >= 0n) return { id: Number(first), addresses: [] };
  // It takes the version for the id of a lower server, which it then finds no address for.
  if (reader === 'id-only') return null;
  const [id, announced] = [Number(input.long()), input.text()];
  const hasOne = first === OPENING_VERSIONS.address;
  switch (reader) {
    case 'skips-address':
      return { id, addresses: [] };
    case 'lenient':
      return { id, addresses: hasOne ? [announced] : [] };
    case 'one-address':
      return hasOne ? { id, addresses: [announced] } : null;
    case 'all-addresses':
      return hasOne || first === OPENING_VERSIONS.addresses ? { id, addresses: announced.split('|') } : null;
  }
}
