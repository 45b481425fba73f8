import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { begin } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { mixOf } from '../../../spec/releases/mix.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { pastWrites } from '../../../spec/replication/past.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { makeVote, notificationOf } from '../../../spec/server/vote.js';
import { describeZxid } from '../../../spec/server/zxid.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { startOf } from '../../../src/features/conform/random-starts.js';
import { endingLines } from '../../../src/features/live/live-text.js';
import { packetsOf, packetText } from '../../../src/features/live/play/expected-packets.js';
import { stagedPast } from '../../../src/features/live/play/staged-past.js';
import { wireDifferences } from '../../../src/features/live/play/wire-differences.js';
import { packetLength, readPacket } from '../../../src/features/live/servers/packets.js';
import { onFrames } from '../../../src/features/live/servers/sockets.js';
import { runScenario } from '../../../src/index.js';
import { ROOT } from '../../support/cli.js';

const zxids = (text) => text.split(' ').map(parseZxid);

async function walkOf(text) {
  const { trace } = await runScenario({ name: 'story', text });
  const { setup, transitions } = replayOnSpec(trace, TODAY);
  const walk = new Walk(transitions[0].before, setup);
  for (const transition of transitions) walk.record(transition);
  return walk;
}

describe('the history from before a run', () => {
  test.each([
    ['0 -1', ''],
    ['1.1 1.3', '1.1 1.2 1.3'],
    ['2.0 3.2', '1.1 3.1 3.2'],
    ['0.2 1.1', '0.1 0.2 1.1'],
    ['5.70002 5.70000', '1.1 5.70000 5.70001 5.70002'],
  ])('for disks at %s it is %s', (disks, writes) => {
    expect(pastWrites(zxids(disks)).map(describeZxid).join(' ')).toBe(writes);
  });

  test('one that is too long is refused before it is made', () => {
    expect(pastWrites(zxids('1.200 1.4000000000'))).toBeNull();
  });

  test.each([
    ['established 3\ndisk 3 zxid=1.2\ndisk 1 2 zxid=1.1', "no quorum has all of leader 3's log"],
    [
      'established 3 epoch=2\ndisk 1 zxid=1.1\ndisk 2 3 zxid=1.2',
      'a sync would have brought server 1 to 1.2',
    ],
  ])('no real ensemble is at %j', async (text, why) => {
    const walk = await walkOf(text);
    expect(() => stagedPast(walk, 3, zxids('1.1 1.2'))).toThrow(why);
  });
});

test('the packets of a follower that comes back with an outstanding write', async () => {
  const text = readFileSync(join(ROOT, 'reports/findings/trunc-loss.scenario'), 'utf8');
  const { transitions } = await walkOf(text);
  const from = transitions.findIndex(({ action }) => action.action === 'write');
  const to = transitions.findIndex(({ step }) => step.event.kind === 'committed');
  expect(
    transitions.slice(from, to + 1).flatMap((step) => packetsOf(step, zxids('1.1')).map(packetText)),
  ).toEqual([
    'PROPOSAL 2.1 to 1',
    'PROPOSAL 2.1 to 2',
    'FOLLOWERINFO 2.0 to 3',
    'LEADERINFO 2.0 to 1',
    'ACKEPOCH 2.1 with currentEpoch -1 to 3',
    'TRUNC 1.1 to 1',
    'PROPOSAL 2.1 to 1',
    'NEWLEADER 2.0 to 1',
    'COMMIT 2.1 to 1',
    'COMMIT 2.1 to 2',
  ]);
});

test('packets are told apart wherever the stream is cut, a snapshot included', () => {
  const packet = (type, data) =>
    Buffer.from(`000000${type}0000000200000000${data ? `00000004${data}` : 'ffffffff'}ffffffff`, 'hex');
  const stream = Buffer.concat([
    packet('12', 'ffffffff'),
    packet('0f'),
    Buffer.from('tree\0\0\0\nBenWasHere'),
    packet('0a'),
  ]);
  for (let cut = 0; cut <= stream.length; cut++) {
    const socket = new EventEmitter();
    const packets = [];
    onFrames(socket, packetLength, (frame) => packets.push(readPacket(frame)));
    socket.emit('data', stream.subarray(0, cut));
    socket.emit('data', stream.subarray(cut));
    expect(packets).toMatchObject([
      { type: 'ACKEPOCH', currentEpoch: -1 },
      { type: 'SNAP' },
      { type: 'NEWLEADER' },
    ]);
  }
});

test('an ending claims nothing of a server that was not asked, and puts the worst last', () => {
  const write = (zxid, heldBy) => ({ zxid, beforeRun: false, heldBy });
  const ending = {
    servers: ['leading', 'serving', 'not-joined'].map((is, at) => ({ id: at + 1, is })),
    restarted: [3],
    asked: [1, 2],
    strays: [{ zxid: '0x100000002', heldBy: [2] }],
    writes: [write('0x200000001', [1, 2]), write('0x200000002', [1, 2]), write('0x200000003', [])],
  };
  expect(endingLines(ending).slice(1)).toEqual([
    'Then nothing was held back any more and server 3 was started again: server 1 leads; server 2 serves.',
    'Writes 2.1 and 2.2: the client was told that each write succeeded, and every server that serves has it.',
    'Server 3 has not joined after 20 s.',
    'The replicas differ: clients see write 1.2 on server 2, and not on 1.',
    'Write 2.3: the client was told that the write succeeded, and no server that serves has it.',
  ]);
});

test("bytes that are not those of their sender's rules are shown", () => {
  const mix = mixOf(['3.4.14', '3.8.0'].map(releaseRuleSet));
  const { conditions, disks } = startOf(majorityEnsemble(2), [makeDisk(0n), makeDisk(0n)], 'established');
  const { cluster, setup } = begin({ conditions, disks, prefix: [] }, mix);
  const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
  /** Each server sends what 3.4.14 would. */
  const of = (from) => ({
    vote: {
      message: notificationOf(from, makeVote({ leader: 2, zxid: 3n, peerEpoch: 5 }, 4)),
      bytes: hex('00000000 0000000000000002 0000000000000003 0000000000000004 0000000000000005 00000001'),
    },
    opening: { from, bytes: hex(`000000000000000${from}`) },
    info: { from, type: 'FOLLOWERINFO', learnerInfo: hex(`000000000000000${from} 00010000`) },
  });
  const sent = [of(1), of(2), of(2)];
  const real = {
    votes: { fresh: sent.map(({ vote }) => vote), freshOpenings: sent.map(({ opening }) => opening) },
    freshPackets: sent.map(({ info }) => info),
    portsOf: () => ({ election: 3888 }),
  };
  expect(wireDifferences(real, cluster, setup)).toMatchObject([
    { server: 2, what: 'bytes of a vote', spec: expect.stringMatching(/^44 bytes: .* 00000002 00000000$/) },
    { server: 2, what: 'bytes of an opening message', jar: '8 bytes: 00000000 00000002' },
    {
      server: 2,
      what: 'bytes of FOLLOWERINFO',
      spec: '20 bytes: 00000000 00000002 00010000 00000000 00000000',
    },
  ]);
});
