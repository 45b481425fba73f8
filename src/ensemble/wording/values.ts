// How ids and zxids are spelt wherever a person reads them.
import { NOBODY } from '../../../spec/server/vote.js';
import { describeZxid, zxidFromHex } from '../../../spec/server/zxid.js';

/** An observer's empty vote is `-`. */
export function idText(id: number | null): string {
  return id === null || id === NOBODY ? '-' : String(id);
}

/** `EPOCH.COUNTER`, from the spec's value or from a trace's hex. */
export function zxidText(zxid: bigint | string | null): string {
  if (zxid === null) return '-';
  return describeZxid(typeof zxid === 'string' ? zxidFromHex(zxid) : zxid);
}
