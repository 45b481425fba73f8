import { describe, expect, it } from 'vitest';
import { renderLogsText } from '../../../src/features/logs/report-text.js';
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
  vote,
  written,
} from './recorded.js';

const BOOT = ['Reading configuration from: zoo.cfg', 'Starting quorum peer, myid=1'];
const FOLLOWS = [...begins(1), ...elects2, ...SYNCS];
const LEADS = [
  ...begins(2),
  vote('LOOKING', 1, 'LOOKING', 2),
  'LEADING',
  'Have quorum of supporters, sids: [[1, 2]]; starting up and setting last processed zxid: 0x100000000',
];
const LOST = 'WARN Exception when following the leader';
const LOAD = 'ERROR Unable to load database on disk';
const EOF = 'java.io.EOFException';
const FULL = 'java.io.IOException: No space left on device';
const one = (messages) => explain({ log: written(messages) });

describe('real servers with a fault', () => {
  it.each([
    ['3.9.4/disk-full', 'disk-full', 3, 'No space left'],
    ['3.4.14/disk-full', 'disk-full', 3, 'No space left'],
    ['3.9.4/sasl-password', 'sasl-failed', 3, 'Exception while connecting'],
    ['3.4.14/sasl-password', 'sasl-failed', 3, 'Exception while connecting'],
    ['3.9.4/trust-store', 'tls-failed', 3, 'Cannot open'],
    ['3.9.4/empty-txn-log', 'corrupt-txn-log', 3, 'Unable to load database'],
    ['3.4.14/empty-txn-log', 'corrupt-txn-log', 3, 'Unable to load database'],
    ['3.9.4/unwritable-epoch', 'cannot-join', 3, 'Exception when following'],
    ['3.9.4/leader-paused', 'jvm-pause', 2, 'Detected pause'],
    ['3.4.14/leader-paused', 'leader-silent', 1, 'Exception when following'],
  ])('%s gives %s first', async (run, kind, server, shows) => {
    const logs = recorded(`faults/${run}`);
    const report = await explain(logs);
    expect(report).toMatchObject({ status: 'leader', mismatches: [] });
    expect(report.findings[0].kind).toBe(kind);
    const found = report.findings.find((finding) => finding.kind === kind && finding.server === server);
    expect(linesOf(logs[found.file])[found.line - 1]).toContain(shows);
    expect(renderLogsText(report)).not.toContain('Start the silent servers');
  });

  const logs = {
    ...recorded('faults/3.9.4/trust-store'),
    'server-4.log': written([
      ...BOOT.slice(0, 1),
      'Starting quorum peer, myid=4',
      LOAD,
      'java.io.IOException: Outer',
      '\tat a.b.C.d(C.java:1)',
      'Caused by: java.io.IOException: A "root"',
    ]),
  };
  const answer = ({ status, findings, servers }) => ({
    status,
    findings: findings.map(({ kind, server, message, exception }) => [kind, server, message, exception]),
    servers: servers.map(({ id, state, lastSeen, lastFatal }) => [id, state, lastSeen, lastFatal?.message]),
  });
  const interleaved = (layout) => {
    const files = Object.values(mapLines(logs, layout)).map(linesOf);
    const longest = Math.max(...files.map(({ length }) => length));
    return {
      all: Array.from({ length: longest }, (_, at) => files.flatMap((lines) => lines[at] ?? []))
        .flat()
        .join('\n'),
    };
  };

  it.each(
    Object.entries({
      'CRLF, a byte order mark and blank lines': mapLines(logs, (line, _, at) => [
        `${at ? '' : '\ufeff'}${line}\r`,
        '\r',
      ]),
      'the no-break spaces of a web page': mapLines(logs, (line) => line.replaceAll('  ', ' \u00a0')),
      'prefixes, line by line': interleaved((line, id) => `[pod/zk-${id}/zk] ${line}`),
      "Fluent Bit's JSON": interleaved((line, id) =>
        JSON.stringify({ log: `${line}\n`, kubernetes: { pod_name: `zk-${id}` } }),
      ),
      "Filebeat's JSON": interleaved((line, id) =>
        JSON.stringify({ kubernetes: { pod: { uid: 'a', name: `zk-${id}` } }, message: line }),
      ),
      "Docker's escapes": mapLines(logs, (line) =>
        JSON.stringify({ log: `${line}\n` })
          .replaceAll('>', '\\u003e')
          .replaceAll('\\t', '\\u0009'),
      ),
      "Google Cloud's severity": interleaved((line, id) =>
        JSON.stringify({ labels: { pod_name: `zk-${id}` }, severity: 'INFO', textPayload: line }),
      ),
      'each stack trace in the JSON of its message': Object.fromEntries(
        Object.entries(logs).map(([name, text]) => [
          name,
          text
            .split(/^(?=2026)/m)
            .map((log) => JSON.stringify({ log }))
            .join('\n'),
        ]),
      ),
    }),
  )('give the same answer with %s', async (_, files) => {
    const plain = answer(await explain(logs));
    expect(plain.servers[3]).toEqual([
      4,
      'failed',
      '2026-01-01T00:00:00.030Z',
      'java.io.IOException: A "root"',
    ]);
    expect(answer(await explain(files))).toEqual(plain);
  });
});

describe('a fatal error', () => {
  it.each([
    [
      'cannot-boot',
      'myid file is missing',
      [
        'ERROR Invalid config, exiting abnormally',
        'org.apache.zookeeper.server.quorum.QuorumPeerConfig$ConfigException: Error processing',
        'Caused by: java.lang.IllegalArgumentException: myid file is missing',
        'ERROR Exiting JVM with code 2',
      ],
    ],
    [
      'cannot-boot',
      'Cannot write',
      [
        'ERROR Unable to access datadir, exiting abnormally',
        'org.apache.zookeeper.server.persistence.FileTxnSnapLog$DatadirException: Cannot write to data directory /data',
      ],
    ],
    [
      'cannot-boot',
      'NoClassDefFoundError',
      ['Exception in thread "main" java.lang.NoClassDefFoundError: org/xerial/snappy/SnappyInputStream'],
    ],
    [
      'cannot-boot',
      'LinkageError',
      [
        'Error: LinkageError occurred while loading main class org.apache.zookeeper.server.quorum.QuorumPeerMain',
      ],
    ],
    [
      'fatal-error',
      'Java Runtime',
      [...FOLLOWS, '# A fatal error has been detected by the Java Runtime Environment:'],
    ],
    [
      'cannot-bind',
      'in use',
      [
        'ERROR Unable to start AdminServer, exiting abnormally',
        'java.io.IOException: Failed to bind',
        'Caused by: java.net.BindException: Address already in use',
      ],
    ],
    [
      'missing-snapshot',
      'No snapshot found',
      [LOAD, 'java.io.IOException: No snapshot found, but there are log entries. Something is broken!'],
    ],
    [
      'corrupt-snapshot',
      'valid snapshots',
      [
        'WARN problem reading snap file snapshot.1',
        EOF,
        LOAD,
        'java.io.IOException: Not able to find valid snapshots in /data',
      ],
    ],
    [
      'corrupt-txn-log',
      'magic number',
      [LOAD, 'java.io.IOException: Transaction log: log.1 has invalid magic number 0 != 1514884167'],
    ],
    [
      'corrupt-txn-log',
      'Unreasonable',
      [
        LOAD,
        'java.io.IOException: Unreasonable length = 9999999',
        '\tat org.apache.zookeeper.server.persistence.FileTxnLog$FileTxnIterator.next(FileTxnLog.java:1)',
      ],
    ],
    [
      'corrupt-txn-log',
      'NoNode',
      [
        LOAD,
        'java.io.IOException: Failed to process transaction type: 1 error: x',
        'Caused by: org.apache.zookeeper.KeeperException$NoNodeException: KeeperErrorCode = NoNode for /a',
      ],
    ],
    ['disk-full', 'No space', [...FOLLOWS, 'ERROR Severe unrecoverable error, exiting', FULL]],
    [
      'fatal-error',
      'OutOfMemoryError',
      [
        ...FOLLOWS,
        'ERROR Severe unrecoverable error, from thread : SyncThread:1',
        'java.lang.OutOfMemoryError: Java heap space',
      ],
    ],
    [
      'fatal-error',
      'Not able to truncate',
      [
        ...begins(1),
        ...elects2,
        'ERROR Not able to truncate the log 0x100000001',
        'ERROR Exiting JVM with code 13',
      ],
    ],
  ])('is one finding, %s, and quotes %s', async (kind, quote, messages) => {
    const report = await one([...BOOT, ...messages]);
    expect(report).toMatchObject({
      status: 'no-leader',
      findings: [{ kind, server: 1, ongoing: true }],
      errors: [],
      servers: [{ state: 'failed', lastFatal: { message: expect.stringContaining(quote) } }],
    });
    expect(renderLogsText(report).split('1 finding:')[1]).toContain(quote);
  });

  it('is past once the server has started again', async () => {
    expect(await one([...BOOT, LOAD, EOF, ...BOOT, ...FOLLOWS])).toMatchObject({
      findings: [{ kind: 'corrupt-txn-log', ongoing: false }],
      servers: [{ state: 'following', lastFatal: { line: 3 } }],
    });
  });

  it('of one server says nothing of the others', async () => {
    expect(
      renderLogsText(await one([...FOLLOWS, 'ERROR Severe unrecoverable error, exiting', FULL])),
    ).toContain('do not show whether the others have a leader');
  });

  it('of one voter in three leaves none to spare', async () => {
    expect(summary(await explain(recorded('faults/3.9.4/empty-txn-log')))).toEqual([
      'corrupt-txn-log 3>',
      'no-spare-voter 3>1,2',
    ]);
  });

  it("does not take a later message's exception", async () => {
    const { servers } = await one([...BOOT, LOAD, 'WARN Something else', FULL]);
    expect(servers[0].lastFatal.message).toBe('Unable to load database on disk');
  });
});

describe('an exception at level WARN', () => {
  const DENIED = 'java.io.FileNotFoundException: /data/version-2/acceptedEpoch.tmp (Read-only file system)';
  const ELECTS = [...begins(1), ...elects2];
  const IS_ELECTED = [...begins(1), vote('LOOKING', 2, 'LOOKING', 1), 'LEADING'];

  it.each([
    [[...ELECTS, LOST, DENIED], /cannot join a leader: .*Read-only/],
    [[...ELECTS, SYNCS[0], LOST, 'java.io.IOException: Unreasonable length = 2097152'], /Unreasonable/],
    [
      [...IS_ELECTED, 'WARN [QuorumPeer[myid=1]:QuorumPeer@1483] - Unexpected exception', DENIED],
      /cannot lead/,
    ],
    [
      [...IS_ELECTED, 'WARN Unexpected exception (org.apache.zookeeper.server.quorum.QuorumPeer)', DENIED],
      /cannot lead/,
    ],
  ])('that keeps a server from its role is quoted (%#)', async (messages, message) => {
    expect((await one([...messages, ...ELECTS])).servers[0].state).toBe('joining');
    expect((await one([...messages, 'LOOKING'])).findings).toMatchObject([
      { kind: 'cannot-join', message: expect.stringMatching(message), ongoing: true },
    ]);
  });

  it.each([
    EOF,
    'java.lang.Exception: changes proposed in reconfig',
    'java.lang.InterruptedException',
    'javax.net.ssl.SSLException: Connection or outbound has closed',
    "javax.net.ssl.SSLException: closing inbound before receiving peer's close_notify",
  ])('is no finding if a restart or a reconfig throws it: %s', async (exception) => {
    expect(summary(await one([...ELECTS, LOST, exception, 'LOOKING']))).toEqual([]);
  });
});

describe('any other error', () => {
  it('counts even if no line names a class of the server', async () => {
    const log = '2026-01-01 00:00:00,000 [myid:] - ERROR [PurgeTask:DatadirCleanupManager@1] - Odd\n';
    expect((await explain({ log })).errors).toMatchObject([{ message: 'Odd' }]);
  });

  it('is listed once, in place of "No findings", and cannot drive a terminal', async () => {
    const error = (port) => [
      `ERROR Odd \x08 thing on port ${port} (org.apache.zookeeper.server.X)`,
      'java.lang.IllegalStateException: boom',
    ];
    const report = await one([...FOLLOWS, ...error(1), ...error(2), 'ERROR Exiting JVM with code 0']);
    expect(report.errors).toMatchObject([{ server: 1, line: 9, count: 2 }]);
    expect(renderLogsText(report)).toContain(
      String.raw`log:9 (2 times): Odd \u0008 thing on port 1: java.lang.IllegalStateException: boom`,
    );
    expect(renderLogsText(report)).not.toContain('No findings');
  });

  it("is not ZooKeeper's if another container wrote it", async () => {
    const log = `${written(FOLLOWS).replace(/^(?=.)/gm, 'zoo1 | ')}app | ERROR No space left on device\n`;
    expect(await explain({ log })).toMatchObject({ findings: [], errors: [], servers: [{ id: 1 }] });
  });
});

describe('why a leader was lost', () => {
  const fsync = (ms) =>
    `WARN fsync-ing the write ahead log in SyncThread:1 took ${ms}ms which will adversely effect operation latency. See`;
  const REJOINS = [
    ...begins(1),
    vote('LOOKING', 3, 'LOOKING', 3),
    vote('LOOKING', 1, 'LOOKING', 3),
    'FOLLOWING',
    ...SYNCS,
  ];

  it.each([
    ['slow-fsync', [fsync(6100), LOST, EOF]],
    ['slow-fsync', [LOST, EOF, 'LOOKING', 3000, fsync(6100), fsync(1100)]],
    [
      'jvm-pause',
      [
        'WARN Detected pause in JVM or host machine (eg GC): pause of approximately 12000 ms, total pause',
        LOST,
        EOF,
      ],
    ],
    ['timeout', [LOST, 'java.net.SocketTimeoutException: Read timed out']],
    ['closed', [fsync(6100), 60_000, LOST, EOF]],
    ['closed', [fsync(1100), LOST, 'javax.net.ssl.SSLException: Connection reset']],
    ['error', [LOST, 'java.io.IOException: Unreasonable length = 2097152']],
    [undefined, [LOST]],
  ])("is %s in a follower's log (%#)", async (reason, messages) => {
    const rejoins = messages.includes('LOOKING') ? REJOINS.slice(1) : REJOINS;
    const { elections } = await one([...FOLLOWS, 600_000, ...messages, ...rejoins]);
    expect(elections.map(({ lost }) => lost?.reason)).toEqual([undefined, reason]);
    expect(elections[0].began).toMatchObject({ cause: 'unknown', line: 1 });
  });

  it.each([
    ['shutdown', ['Shutdown called. For the reason quorum Peer shutdown']],
    ['shutdown', ['Shutdown called', 'java.lang.Exception: shutdown Leader! reason: quorum Peer shutdown']],
    ['fatal-error', ['ERROR Severe unrecoverable error, exiting', FULL]],
  ])("is %s in the leader's log (%#)", async (reason, messages) => {
    const report = await explain({
      a: written([...FOLLOWS, LOST, EOF, ...REJOINS]),
      b: written([...LEADS, ...messages]),
    });
    expect(report.elections[1].lost).toMatchObject({ reason, server: 2 });
  });
});

describe('links between servers', () => {
  const waits = (id, ...more) =>
    written([...begins(id), ...[1, 2, 3].flatMap(() => [TIMEOUT, ...more, 6000])]);
  const broken = ['WARN Connection broken for id 1, my id = 2, error = ', EOF];

  it('are dead if both ends look and neither hears', async () => {
    expect(summary(await explain({ a: waits(1), b: waits(3) }))).toEqual(['dead-link 1>3']);
  });

  it('are not called dead if the servers looked at different times', async () => {
    const b = waits(3).replaceAll('T00:', 'T05:');
    expect(summary(await explain({ a: waits(1), b }))).toEqual(['no-quorum 1>3', 'no-quorum 3>1']);
  });

  it('that open and close with no vote point to a sidecar', async () => {
    const report = await explain({ log: waits(2, ...broken) });
    expect(summary(report)).toEqual(['closed-at-once 2>1', 'no-quorum 2>']);
    expect(report.findings[1].advice).not.toContain('Start');
    const voted = await explain({ log: waits(2, vote('LOOKING', 1, 'LOOKING', 1), ...broken) });
    expect(summary(voted)).not.toContain('closed-at-once 2>1');
  });

  it('that close in the handshake of TLS or SASL do so too', async () => {
    for (const fails of [
      cannotOpen(1, 'javax.net.ssl.SSLHandshakeException: Remote host terminated the handshake'),
      ['ERROR Exception while connecting, id: 1, addr: /10.0.0.1:3888, closing learner connection', EOF],
    ])
      expect(summary(await explain({ log: waits(2, ...fails) }))).toEqual([
        'closed-at-once 2>1',
        'no-quorum 2>1',
      ]);
  });

  it('fail if a running server has stopped listening', async () => {
    const stops =
      "ERROR As I'm leaving the listener thread, I won't be able to participate in leader election any longer: zk2:3888";
    const { findings, errors } = await explain({
      a: waits(1, ...cannotOpen(2, REFUSED)),
      b: waits(2, stops),
    });
    expect([findings[0], errors]).toMatchObject([{ kind: 'listener-stopped', server: 2 }, []]);
    expect(findings[1].advice).toMatch(/^The logs show server 2 running/);
  });

  it('that lack TLS are a finding only if a server is left waiting, since a probe lacks it too', async () => {
    const blocked = [
      'WARN Exception reading or writing challenge',
      'java.io.IOException: Blocked insecure connection attempt',
    ];
    const a = written([...LEADS, ...blocked]);
    expect(summary(await explain({ a }))).toEqual([]);
    expect(summary(await explain({ a, b: waits(3) }))[0]).toBe('tls-failed 2>');
  });

  it('that take a call do not lead to "start that server"', async () => {
    const dropped = 'Have smaller server identifier, so dropping the connection: (myId:1 --> sid:3)';
    const { findings } = await explain({ log: waits(1, ...cannotOpen(2, REFUSED), dropped) });
    expect(findings[0].advice).toMatch(/^Start server 2, .* No call to server 3 is seen to fail/);
  });

  it("are not a port scanner's, whose first bytes are logged as an id", async () => {
    const scanned = [
      'WARN Invalid server id: 5135603447292250196',
      'WARN Connection broken for id 5135603447292250196, my id = 1, error = ',
      'java.io.IOException: Received packet with invalid packet: 1414541105',
    ];
    expect(await one([...FOLLOWS, ...scanned])).toMatchObject({ status: 'leader', findings: [] });
  });

  it.each([
    ['wildcard-address 1>3', ['Cannot open channel to 3 at election address /0.0.0.0:3888', REFUSED]],
    ['connection-refused 1>3', ['Cannot open channel to 3 at election address /10.0.0.0:3888', REFUSED]],
    ['connection-refused 1>', [LOST, REFUSED]],
    [
      'tls-failed 1>2',
      cannotOpen(
        2,
        'org.apache.zookeeper.common.X509Exception$SSLContextException: Failed to create TrustManager',
      ),
    ],
    [
      'tls-failed 1>',
      [
        'Exception reading or writing challenge: javax.net.ssl.SSLHandshakeException: Empty client certificate chain',
      ],
    ],
    [
      'sasl-failed 1>',
      [
        'ERROR Failed to authenticate using SASL',
        'javax.security.sasl.SaslException: Learner not trying to authenticate and authentication is required',
      ],
    ],
    [
      undefined,
      [
        'Exception reading or writing challenge',
        'javax.net.ssl.SSLHandshakeException: Remote host terminated the handshake',
      ],
    ],
    [
      undefined,
      [
        'WARN Failed to authenticate using SASL',
        'javax.security.sasl.SaslException: DIGEST-MD5: Mismatched response.',
      ],
    ],
  ])('give %s (%#)', async (expected, messages) => {
    expect(summary(await one(['Starting quorum peer, myid=1', ...messages]))[0]).toBe(expected);
  });

  it('show a leader whose voters have left it', async () => {
    const asks = (from, leader) => vote('LEADING', from, 'LOOKING', leader);
    expect(summary(await one([...LEADS, asks(1, 3), asks(3, 3)]))).toEqual(['leader-not-followed 2>1,3']);
    expect(summary(await one([...LEADS, asks(1, 1), asks(3, 3)]))).toEqual([]);
  });
});

describe('clients', () => {
  const AWAY = ['WARN Close of session 0x0', 'java.io.IOException: ZooKeeperServer not running'];

  it.each([
    [['WARN Exception causing close of session 0x0 due to java.io.IOException: ZooKeeperServer not running']],
    [['WARN Closing connection to /10.0.0.9:1', 'java.io.IOException: ZK down']],
    [AWAY],
  ])('are turned away: %j', async (messages) => {
    expect(await one(messages)).toMatchObject({ status: 'no-leader', findings: [{ kind: 'not-serving' }] });
  });

  it.each([
    ['WARN Too many connections from /10.0.0.9 - max is 60', 'maxClientCnxns, 60'],
    ['WARN Error accepting new connection: Too many connections max allowed is 500', 'maxCnxns, 500'],
    ['ERROR Too many connections 501 - max is 500', 'maxCnxns, 500'],
  ])('are too many: %s', async (message, limit) => {
    expect(await one([...FOLLOWS, message])).toMatchObject({
      status: 'leader',
      findings: [{ kind: 'connection-limit', message: expect.stringContaining(limit) }],
      errors: [],
    });
  });

  it('that an election turned away are no finding', async () => {
    expect((await one([...begins(1), ...AWAY, ...elects2, ...SYNCS, ...AWAY])).findings).toEqual([]);
  });

  it.each(['session', 'session(0x1)'])('may have seen a later epoch: %s', async (session) => {
    const { findings } = await one([
      `Refusing ${session} request for client /10.0.0.9:1 as it has seen zxid 0x500000000 our last zxid is 0x400000009 client must try another server`,
    ]);
    expect(findings).toMatchObject([
      { kind: 'client-ahead', message: expect.stringMatching(/epoch \(5\).*\(4\)/) },
    ]);
  });
});
