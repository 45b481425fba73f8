import { LAST_COUNTER, makeZxid, NO_DATA, type Zxid, zxidFromHex } from '../../../spec/server/zxid.js';

/** A zxid is a Java `long`, so its epoch has 31 bits. */
export const LAST_EPOCH = 0x7fff_ffff;

/**
 * Decimal, hex (`0x…`) or `EPOCH.COUNTER`. The only negative zxid is -1, "no data", which ZooKeeper logs as
 * `0xffffffffffffffff`. Undefined for anything else, and for a number that does not fit.
 */
export function parseZxid(text: string): Zxid | undefined {
  const word = text.trim();
  const parts = /^(\d{1,20})\.(\d{1,20})$/.exec(word);
  if (parts) {
    const [epoch, counter] = [Number(parts[1]), Number(parts[2])];
    return epoch <= LAST_EPOCH && counter <= LAST_COUNTER ? makeZxid(epoch, counter) : undefined;
  }
  let zxid: Zxid;
  if (/^0x[0-9a-f]{1,16}$/i.test(word)) zxid = zxidFromHex(word);
  else if (/^(-1|\d{1,20})$/.test(word)) zxid = BigInt(word);
  else return undefined;
  return zxid >= NO_DATA && zxid <= makeZxid(LAST_EPOCH, LAST_COUNTER) ? zxid : undefined;
}
