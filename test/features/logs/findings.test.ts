import { describe, expect, it } from 'vitest';
import {
  begins,
  cannotOpen,
  elects2,
  explain,
  linesOf,
  mapLines,
  REFUSED,
  recorded,
  SYNCS,
  summary,
  TIMEOUT,
  written,
  zooCfg,
} from './recorded.js';

const BOOT = 'Reading configuration from: zoo.cfg';

describe('in a recorded run', () => {
  it.each([
    ['alone', 'no-quorum', 'Notification time out', { peers: [2, 3], issue: null }],
    ['alone', 'connection-refused', 'Cannot open channel to 2', { peers: [2] }],
    ['unresolved', 'unresolved-name', 'zk2.example', { peers: [2], issue: 'ZOOKEEPER-1506' }],
    ['own-name-unresolved', 'unresolved-name', 'Exception while listening', { issue: 'ZOOKEEPER-3320' }],
    [
      'election-port-taken',
      'cannot-bind',
      'Exception while listening',
      { message: expect.stringContaining('election port') },
    ],
    [
      'client-port-taken',
      'cannot-bind',
      'exiting abnormally',
      { message: expect.stringMatching(/client port, 127\.0\.0\.1:\d+$/) },
    ],
    [
      'never-called-back',
      'never-called-back',
      'Have smaller',
      { server: 1, peers: [2], issue: 'ZOOKEEPER-2164' },
    ],
    ['never-called-back-3.4.14', 'never-called-back', 'connection: (2, 1)', { server: 1, peers: [2] }],
    ['not-in-list', 'unknown-id', 'not in the peer list', { server: 4 }],
    ['stranger', 'unknown-id', 'n.state:LEADING', { server: 4, peers: [2] }],
    ['same-id', 'duplicate-id', 'our own ID', { server: 2 }],
    ['limits-differ', 'configs-differ', 'tickTime set to 500', { server: 2, peers: [1] }],
    ['standalone', 'standalone', 'standalone mode', { server: 1 }],
    ['epoch-refused', 'epoch-refused', 'less than accepted epoch, 3', { server: 3, issue: 'ZOOKEEPER-4040' }],
    [
      'epoch-behind-zxid',
      'epoch-behind-zxid',
      'older than the last zxid',
      { server: 3, issue: 'ZOOKEEPER-2354' },
    ],
    [
      'slow-sync',
      'init-limit',
      'Waiting for a quorum',
      { server: 2, message: expect.stringContaining('initLimit (3 s)') },
    ],
    ['rollover', 'zxid-rollover', 'rolled over', { server: 2, issue: 'ZOOKEEPER-1277', ongoing: false }],
  ])('%s gives %s, at the line that shows it', async (run, kind, shows, fields) => {
    const logs = recorded(`troubled/${run}`);
    const { findings, mismatches } = await explain(logs);
    const found = findings.find((finding) => finding.kind === kind);
    expect(found).toMatchObject({ ongoing: true, advice: expect.any(String), ...fields });
    expect(linesOf(logs[found.file])[found.line - 1]).toContain(shows);
    expect(mismatches).toEqual([]);
  });

  it('a rollover is no fatal error, and a standalone server is not starting', async () => {
    expect(summary(await explain(recorded('troubled/rollover')))).toEqual(['zxid-rollover 2>']);
    expect((await explain(recorded('troubled/standalone'))).servers).toMatchObject([{ state: 'standalone' }]);
  });

  it('a cause comes before its effects', async () => {
    expect(summary(await explain(recorded('troubled/election-port-taken')))).toEqual([
      'cannot-bind 1>',
      'no-quorum 1>2,3',
      'connection-refused 1>2',
      'connection-refused 1>3',
    ]);
  });

  it('two logs of one id at one time are two machines', async () => {
    const logs = mapLines(recorded('troubled/same-id'), (line) => (line.includes('our own ID') ? [] : line));
    const [first] = (await explain(logs)).findings;
    expect(first).toMatchObject({
      kind: 'duplicate-id',
      file: 'server-2b.log',
      message: expect.stringContaining('server-2.log'),
    });
  });
});

describe("in the source's wording", () => {
  it.each([
    ['connection-timeout 1>2', cannotOpen(2, 'java.net.SocketTimeoutException: connect timed out')],
    ['connection-timeout 1>2', cannotOpen(2, 'java.net.ConnectException: Connection timed out')],
    ['connection-timeout 1>2', cannotOpen(2, 'java.net.NoRouteToHostException: No route to host')],
    ['connection-failed 1>2', cannotOpen(2, 'java.net.SocketException: Too many open files')],
    ['unresolved-name 1>2', cannotOpen(2, 'java.nio.channels.UnresolvedAddressException')],
    ['unresolved-name 1>', ['Failed to resolve address: zk2', 'java.net.UnknownHostException: zk2']],
    [
      'cannot-bind 1>',
      [
        'My election bind port: /10.0.0.9:3888',
        'Exception while listening',
        'java.net.BindException: Cannot assign requested address',
      ],
    ],
    ['cannot-bind 1>', ["Couldn't bind to port 2888"]],
    ['cannot-bind 1>', ["Couldn't bind to /10.0.0.1:2888"]],
    [
      'never-called-back 1>2',
      Array(2).fill('Have smaller server identifier, so dropping the connection: (2, 1)'),
    ],
    [
      'never-called-back 1>2',
      Array(2).fill('Have smaller server identifier, so dropping the connection: (myId:1 --> sid:2)'),
    ],
    ['unknown-id 1>7', ['Invalid server id: 7']],
    ['unknown-id 1>7', ['Ignoring notification from non-cluster member 7']],
    ['unknown-id 1>7', ['Ignoring notification for non-cluster member sid 7 from sid 2']],
    ['unknown-id 1>7', ['Follower sid: 7 not in the current config 100000000']],
    ['unknown-id 1>7', ['Follower sid: 7 : info : null']],
    ['epoch-refused 1>', [...elects2, 'Proposed leader epoch 100000000 is less than our accepted epoch a']],
    [
      'init-limit 1>',
      ['LEADING', 'java.lang.InterruptedException: Timeout while waiting for epoch from quorum'],
    ],
    [
      'init-limit 1>',
      [
        'LEADING',
        'java.lang.Exception: shutdown Leader! reason: Waiting for a quorum of followers, only synced with: 1: ',
      ],
    ],
    [
      'init-limit 1>',
      [
        ...elects2,
        'Getting a snapshot from leader',
        'Exception when following the leader',
        'java.net.SocketTimeoutException: Read timed out',
      ],
    ],
    [
      'init-limit 1>',
      [
        'tickTime set to 2000',
        'initLimit set to 5',
        ...elects2,
        SYNCS[0],
        10_000,
        'Exception when following the leader',
        'java.net.SocketException: Broken pipe',
      ],
    ],
    [
      'connection-refused 1>',
      [
        ...elects2,
        'Unexpected exception, tries=0, connecting to zk2/10.0.0.2:2888',
        REFUSED,
        'Exception when following the leader',
      ],
    ],
  ])('%s', async (expected, messages) => {
    expect(summary(await explain({ log: written([...begins(1), TIMEOUT, ...messages]) }))).toContain(
      expected,
    );
  });

  it.each([
    ['standalone', 'Either no config or no quorum defined in config, running  in standalone mode'],
    ['unknown-id', 'Setting LearnerType to PARTICIPANT but 4 not in QuorumPeers. '],
    ['connection-refused', cannotOpen(2, REFUSED).join('\n')],
  ])('%s, from a pasted line', async (kind, log) => {
    expect(await explain({ log })).toMatchObject({ status: 'no-leader', findings: [{ kind, line: 1 }] });
  });
});

describe('configs', () => {
  const echoing = (id, lines) => written([...lines, BOOT, ...begins(id)]);
  const list = (...ids) => ids.map((id) => `server.${id}=zk${id}:2888:3888:participant;2181`);

  it('that start scripts echo are compared', async () => {
    const a = echoing(1, list(1, 2, 3));
    const b = echoing(2, [...list(1, 2, 4), 'server.3=old:2888:3888']);
    const [{ kind, message }] = (await explain({ a, b })).findings;
    expect(kind).toBe('configs-differ');
    expect(message).toContain('the list of ids is 1,2,3,4 on server 2, but 1,2,3 on server 1');
    expect(message).toContain(
      'server.3 is old:2888:3888:participant on server 2, but zk3:2888:3888:participant',
    );
  });

  it("may differ in each server's own address", async () => {
    const a = echoing(1, ['server.1=0.0.0.0:2888:3888', ...list(2, 3)]);
    const b = echoing(2, ['server.2=0.0.0.0:2888:3888', ...list(1, 3)]);
    expect(await explain({ a, b })).toMatchObject({ findings: [], ensemble: { voters: [1, 2, 3] } });
  });

  it('show in the ports that servers dial', async () => {
    const [a, b] = [1, 2].map((id) => written([...begins(id), ...cannotOpen(3, REFUSED, 3887 + id)]));
    expect(summary(await explain({ a, b }))).toEqual(['configs-differ 2>1']);
  });

  it('are compared with the given one', async () => {
    const files = { ...recorded('healthy/three-in-order'), cfg: zooCfg([1, 2, 4]) };
    expect(summary(await explain(files, { config: 'cfg' }))).toEqual([
      'unknown-id 3>',
      'configs-differ 1>3',
      'configs-differ 2>3',
    ]);
  });
});

describe('a wait that ended', () => {
  const waits = (ms) =>
    written([
      ...begins(1),
      ...cannotOpen(2, REFUSED),
      ...cannotOpen(3, REFUSED),
      ms,
      TIMEOUT,
      ...elects2,
      ...SYNCS,
    ]);

  it('is no finding if it was short', async () => {
    expect((await explain({ log: waits(20_000) })).findings).toEqual([]);
  });

  it('is a past finding if it was long', async () => {
    const report = await explain({ log: waits(600_000) });
    expect(summary(report)).toEqual(['no-quorum 1>2,3', 'connection-refused 1>2', 'connection-refused 1>3']);
    expect(report.findings.filter(({ ongoing }) => ongoing)).toEqual([]);
  });

  it('leaves a name that never resolved as a finding', async () => {
    const log = written([
      ...begins(1),
      ...cannotOpen(3, 'java.net.UnknownHostException: zk3'),
      ...elects2,
      ...SYNCS,
    ]);
    expect(summary(await explain({ log }))).toEqual(['unresolved-name 1>3']);
  });
});

it.each([
  [
    'a listener that is closed at shutdown',
    ['Exception while listening', 'java.net.SocketException: Socket closed'],
  ],
  ['a connection that the leader closes', ['Exception when following the leader', 'java.io.EOFException']],
  [
    'a server that is then added',
    ['Follower sid: 3 not in the current config 1', 'Follower sid: 3 : info : zk3:2888:3888:participant'],
  ],
])('%s is no finding', async (_, messages) => {
  expect(
    (await explain({ log: written([...begins(1), ...elects2, ...SYNCS, ...messages]) })).findings,
  ).toEqual([]);
});
