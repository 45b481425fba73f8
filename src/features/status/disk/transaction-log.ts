// The format that `FileTxnLog` writes.
import type { Zxid } from '../../../../spec/server/zxid.js';

const MAGIC = 'ZKLG';
const LOG_HEADER = 16;
/** An entry has a checksum and a length before its bytes, and one more byte after them. */
const ENTRY_HEADER = 12;
const END_OF_ENTRY = 0x42;
/** In those bytes, after a session and a request number. */
const ZXID_AT = 12;

export interface TransactionLog {
  /** Those of the entries before any damage. */
  readonly zxids: readonly Zxid[];
  /** An `empty` log lacks even a whole header, and a `cut` one ends inside an entry. */
  readonly damage?: 'empty' | 'cut' | 'corrupt';
}

/** A log is padded with zeros, so its entries end at a length of 0. */
export function parseLog(log: Buffer): TransactionLog {
  const zxids: Zxid[] = [];
  if (log.length < LOG_HEADER) return { zxids, damage: 'empty' };
  if (log.toString('latin1', 0, MAGIC.length) !== MAGIC) return { zxids, damage: 'corrupt' };
  for (let at = LOG_HEADER; ; ) {
    const start = at + ENTRY_HEADER;
    const length = start <= log.length ? log.readInt32BE(at + 8) : 0;
    if (length === 0) return isPadding(log.subarray(at)) ? { zxids } : { zxids, damage: 'cut' };
    if (length < ZXID_AT + 8) return { zxids, damage: 'corrupt' };
    if (log[start + length] !== END_OF_ENTRY) return { zxids, damage: 'cut' };
    if (adler32(log.subarray(start, start + length)) !== log.readUInt32BE(at + 4))
      return { zxids, damage: 'corrupt' };
    zxids.push(log.readBigInt64BE(start + ZXID_AT));
    at = start + length + 1;
  }
}

/** Bytes that equal themselves shifted by one are all alike, and the native comparison is quick. */
function isPadding(bytes: Buffer): boolean {
  return bytes.length === 0 || (bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1)));
}

function adler32(bytes: Buffer): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; at++) {
    low = (low + bytes[at]) % 65_521;
    high = (high + low) % 65_521;
  }
  return high * 2 ** 16 + low;
}
