import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeZxid, zxidToHex } from '../../../spec/server/zxid.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';

test.each([
  ['0', 0n],
  ['4294967407', 0x1_0000_006fn],
  ['0x10000006F', 0x1_0000_006fn],
  [' 0X10000006f ', 0x1_0000_006fn],
  ['1.111', 0x1_0000_006fn],
  ['1.10', 0x1_0000_000an],
  ['9007199254740993', 2n ** 53n + 1n],
  ['2147483647.4294967295', 2n ** 63n - 1n],
  ['-1', -1n],
  ['0xffffffffffffffff', -1n],
])('%s is %s', (text, zxid) => expect(parseZxid(text)).toBe(zxid));

test.each([
  ...['', '0x', '1.', '.1', '1.2.3', '1,2', '1e3', '0b1', 'ff', '-2', '-1.0', '1 2'],
  ...['1.4294967296', '2147483648.0', '9223372036854775808', '18446744073709551615'],
  ...['0x8000000000000000', '0x10000000000000000'],
])('"%s" is no zxid', (text) => expect(parseZxid(text)).toBeUndefined());

test('reads back every form that is written', () => {
  const readsBack = fc.property(fc.bigInt(-1n, 2n ** 63n - 1n), (zxid) => {
    expect([String, zxidToHex, describeZxid].map((form) => parseZxid(form(zxid)))).toEqual([
      zxid,
      zxid,
      zxid,
    ]);
  });
  fc.assert(readsBack, { seed: 1 });
});
