import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_VOTES } from '../../../../src/features/logs/read/entry-list.js';
import { timeIn } from '../../../../src/features/logs/read/layout.js';
import { readMessages } from '../../../../src/features/logs/read/messages.js';
import { readLogs } from '../../../../src/features/logs/read/read-logs.js';
import { MAX_LINE_BYTES, scan } from '../../../../src/features/logs/read/scan.js';
import { scratch } from '../../../support/cli.js';
import { explain, FAILOVER, linesOf, recorded, vote, written } from '../recorded.js';

const text = recorded(FAILOVER)['server-1.log'];
const messagesIn = (line) => [...readMessages(line)].map(([message]) => message);

describe('a message', () => {
  const said = {
    from: 2,
    leader: 3,
    zxid: 0x1_0000_000cn,
    round: 10,
    peerEpoch: 1,
    state: 'LEADING',
    version: 0,
  };

  it.each([
    [
      'Notification: 3 (n.leader), 4294967308 (n.zxid), 10 (n.round), LEADING (n.state), 2 (n.sid), 1 (n.peerEPoch), LOOKING (my state)',
      { vote: said },
    ],
    [
      'Notification: 3 (n.leader), 0x10000000c (n.zxid), 0xa (n.round), LEADING (n.state), 2 (n.sid), 0x1 (n.peerEPoch), LOOKING (my state)',
      { vote: said, myState: 'LOOKING' },
    ],
    [
      vote('LOOKING', 2, 'LEADING', 3, { round: 1, zxid: '0xffffffffffffffff' }).replace(
        'round:0x1',
        'round:0xffffffffffffffff',
      ),
      { vote: { round: -1, zxid: -1n } },
    ],
    ['New election. My id =  1, Proposed zxid = 4294967308', { id: 1, zxid: said.zxid }],
    [
      'Have quorum of supporters; starting up and setting last processed zxid: 8589934592',
      { epoch: 2, supporters: [] },
    ],
    [
      'Have quorum of supporters, sids: [ [1, 3],[1, 3] ]; starting up and setting last processed zxid: 0xa00000000',
      { epoch: 10, supporters: [1, 3] },
    ],
    ['FOLLOWING - LEADER ELECTION TOOK - 263', { kind: 'decided', state: 'FOLLOWING' }],
    ['Set the current epoch to 12', { kind: 'epoch', epoch: 12 }],
    ['java.lang.Exception: shutdown Leader! reason: Only 1 followers, need 1', { why: 'quorum-lost' }],
  ])('%s', (line, expected) => {
    expect(messagesIn(line)).toMatchObject([expected]);
  });

  it.each([
    'Sending Notification: 3 (n.leader), 0x0 (n.zxid), 0x1 (n.round), 2 (recipient), 1 (myid), 0x0 (n.peerEpoch)',
    'DEBUG - Skip processReconfig(), state: LEADING',
    'WARN - PeerState set to LOOKING',
    '{"state":"LEADING"}',
    'Have quorum of supporters, sids: [[1, 2]]; starting up and setting last processed zxid: 0x1000',
  ])('is not read from %s', (line) => {
    expect(messagesIn(line)).toEqual([]);
  });
});

it.each([
  ['2026-12-25 16:41:44,911 INFO', '2026-12-25T16:41:44.911Z'],
  ['2026-12-25T18:11:44.911123+01:30 INFO', '2026-12-25T16:41:44.911Z'],
  ['2026-12-25T11:41:44-0500 INFO', '2026-12-25T16:41:44.000Z'],
  ['26/12/25 16:41:44 INFO', '2026-12-25T16:41:44.000Z'],
  ['Feb 29 16:41:44 host', '2000-02-29T16:41:44.000Z'],
  ['16:41:44.911 [main]', '2000-01-01T16:41:44.911Z'],
  ['address /[fe80::12:34:56]:3888', undefined],
])('the time in %s', (line, expected) => {
  const time = timeIn(line);
  expect(time ? new Date(time.ms).toISOString() : undefined).toBe(expected);
});

describe('the scan', () => {
  const marked = async (chunks) => {
    const lines = [];
    const onLine = (line, number) => {
      if (messagesIn(line).length > 0) lines.push([number, line]);
      return false;
    };
    await scan(chunks, { onLine, onBareFrame() {}, onChunk() {} });
    return lines;
  };

  it('finds what reading every line finds, wherever the chunks end', async () => {
    const expected = linesOf(text).flatMap((line, at) =>
      messagesIn(line).length > 0 ? [[at + 1, line]] : [],
    );
    const bytes = Buffer.from(text);
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 3000 }), async (size) => {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(await marked(chunks)).toEqual(expected);
    });
    await fc.assert(property, { seed: 8, numRuns: 30 });
  });

  it('reads past a line of any length', async () => {
    const chunks = [...Array(50).fill('x'.repeat(MAX_LINE_BYTES)), '\nLEADING'].map((chunk) =>
      Buffer.from(chunk),
    );
    expect(await marked(chunks)).toEqual([[2, 'LEADING']]);
  });
});

it('keeps a bounded part of an election that lasts for days, and still checks it', async () => {
  const own = vote('LOOKING', 1, 'LOOKING', 1);
  const minute = [
    60_000,
    'Notification time out: 60000',
    own,
    'Cannot open channel to 3 at election address zk3:3888',
  ];
  const log = written([
    'New election. My id = 1, proposed zxid=0x0',
    ...Array(5000).fill(minute).flat(),
    vote('LOOKING', 2, 'LOOKING', 2),
    vote('LOOKING', 1, 'LOOKING', 2),
    'FOLLOWING',
  ]);
  const { servers } = await readLogs([scratch({ log })]);
  expect(servers[0].entries.length).toBeLessThan(MAX_VOTES + 10);
  expect(servers[0].entries.find(({ kind }) => kind === 'timeout').count).toBe(5000);
  expect((await explain({ log })).decisions).toEqual({ checked: 1, unknown: 0 });
});

describe('sources', () => {
  it('are found below a folder, but not in its data', async () => {
    const folder = scratch({ 'notes.txt': 'server.1=a:1:2' });
    for (const [name, content] of [
      ['zk1', text],
      ['version-2', 'LEADING'],
    ]) {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, 'log'), content);
    }
    expect((await readLogs([folder])).servers).toMatchObject([{ id: 1, files: [join(folder, 'zk1/log')] }]);
  });

  it('take an id from ID=FILE', async () => {
    const log = join(scratch({ log: 'LEADING' }), 'log');
    expect((await readLogs([log])).servers).toMatchObject([{ id: null }]);
    expect((await readLogs([`7=${log}`])).servers).toMatchObject([{ id: 7 }]);
  });

  it('may include a file that rotation has just emptied', async () => {
    const folder = scratch({ log: '', 'log.1': text });
    const { warnings } = await readLogs([`${folder}/log`, `${folder}/log.1`]);
    expect(warnings).toEqual([`${folder}/log: it is empty`]);
  });

  it.each([
    ['a gzipped log', gzipSync(text)],
    ['one in UTF-16', Buffer.from(text, 'utf16le')],
  ])('may end in %s, with a warning', async (_, binary) => {
    const log = `${scratch({ log: Buffer.concat([Buffer.from(text), binary]) })}/log`;
    const { servers, warnings } = await readLogs([log]);
    expect(servers).toMatchObject([{ id: 1 }]);
    expect(warnings).toEqual([expect.stringContaining(`${log}:${text.split('\n').length}: binary data`)]);
  });

  it.each([
    ['', '', /log: not a ZooKeeper log: it is empty/],
    [
      '',
      'GET /index.html 200\njava.net.ConnectException\n',
      /log: not a ZooKeeper log: it has no line of ZooKeeper's/,
    ],
    ['', 'server.1=a:2888:3888', /log: not a ZooKeeper log/],
    ['', Buffer.from(text, 'utf16le'), /log: .*UTF-16/],
    ['', Buffer.concat([gzipSync(text), Buffer.from(text)]), /log: cannot unzip it/],
    ['', gzipSync(text).subarray(0, 500), /log: cannot unzip it: unexpected end/],
    [
      '',
      'New election. My id = 9007199254740993, proposed zxid=0x0',
      /log:1: a server id must be below 2\^53/,
    ],
    ['', text.replaceAll('\n', '\r'), /log: its lines end in CR alone/],
    ['2=', text, /log:2: this line is server 1's, not server 2's/],
    ['no-such-', '', /cannot read it: no such file/],
  ])('are refused with the cause: %#', async (before, log, message) => {
    const failure = await readLogs([`${before}${scratch({ log })}/log`]).catch((error) => error);
    expect(failure).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
  });
});
