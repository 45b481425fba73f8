/** A signed 64-bit number: the epoch in the high half, a counter in the low half. */
export type Zxid = bigint;

/** What a server reports when it has lost its data and knows it. */
export const NO_DATA: Zxid = -1n;
export const LAST_COUNTER = 0xffff_ffff;

export function makeZxid(epoch: number, counter: number): Zxid {
  return (BigInt(epoch) << 32n) | BigInt(counter);
}

export function epochOf(zxid: Zxid): number {
  return Number(zxid >> 32n);
}

export function counterOf(zxid: Zxid): number {
  return Number(BigInt.asUintN(32, zxid));
}

/** `NO_DATA` if there is none. */
export function highestZxid(zxids: readonly Zxid[]): Zxid {
  return zxids.toSorted((a, b) => Number(b - a))[0] ?? NO_DATA;
}

/** As ZooKeeper logs it, so -1 is `0xffffffffffffffff`. */
export function zxidToHex(zxid: Zxid): string {
  return `0x${BigInt.asUintN(64, zxid).toString(16)}`;
}

export function zxidFromHex(hex: string): Zxid {
  return BigInt.asIntN(64, BigInt(hex));
}

/** `EPOCH.COUNTER`, the form that people read. */
export function describeZxid(zxid: Zxid): string {
  return zxid < 0n ? String(zxid) : `${epochOf(zxid)}.${counterOf(zxid)}`;
}
