import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inspectStatus } from '../../../src/features/status/inspect-status.js';
import { statusText } from '../../../src/features/status/status-text.js';
import { flecheck, scratch } from '../../support/cli.js';
import { codesOf, judge, mntr, NOT_SERVING, RECORDED, srvr } from './answers.js';

const recorded = (name) => readFileSync(join(RECORDED, name), 'utf8');
const rows = ({ servers }) => servers.map(({ name, mode }) => `${name} ${mode}`);
const [FOLLOWER, LEADER] = [srvr('follower'), srvr('leader')];

describe('answers', () => {
  test.each([
    ['3.8.0', ['zk1.stat', 'zk2.srvr', 'zk3.srvr'], '0x100000003'],
    ['3.8.0', ['zk1.srvr.json', 'zk2.srvr.json', 'zk3.srvr.json'], '0x100000003'],
    ['3.8.0', ['zk1.srvr', 'zk2.srvr', 'zk3.mntr'], null],
    ['3.8.0', ['zk1.srvr', 'zk2.srvr.json', 'zk3.mntr.json'], null],
    ['3.4.14', ['zk1.stat', 'zk2.srvr', 'zk3.srvr'], '0x100000003'],
    ['3.4.14', ['zk1.mntr', 'zk2.mntr', 'zk3.mntr'], null],
  ])('of %s, %j, read alike pasted together, and as Windows saves them', async (release, names, zxid) => {
    const text = names.map((name) => recorded(`${release}/${name}`)).join('');
    const report = await judge({ all: text });
    expect(rows(report)).toEqual(['all #1 follower', 'all #2 follower', 'all #3 leader']);
    expect(report).toMatchObject({ healthy: true, servers: [{ release }, { release }, { release, zxid }] });
    expect(await judge({ all: `\ufeff${text.replaceAll('\n', '\r\n\r\n')}` })).toEqual(report);
  });

  test('to conf give the ids and the voters', async () => {
    const names = [1, 2, 3].flatMap((id) => [`zk${id}.conf`, `zk${id}.srvr`]);
    expect(
      await judge(Object.fromEntries(names.map((name) => [name, recorded(`3.8.0/${name}`)]))),
    ).toMatchObject({
      voters: { count: 3, from: 'conf' },
      successors: ['zk2.srvr'],
      restartable: ['zk1.srvr', 'zk2.srvr', 'zk3.srvr'],
    });
  });

  test.each([
    ['==> NAME <==', ''],
    ['# NAME', ''],
    ['NAME:', ''],
    ['--- NAME:2181 ---', ':2181'],
    ['$ echo srvr | nc -w 2 NAME 2181', ':2181'],
    ['[root@NAME ~]# echo srvr | nc localhost 2181', ''],
    ['$ kubectl exec -n prod NAME -- zkServer.sh status', ''],
    ['$ kubectl exec -it --namespace prod --request-timeout=1.5s NAME -- zkServer.sh status', ''],
    ["$ ssh -i key.pem -o BatchMode=yes ec2@NAME 'echo srvr | nc localhost 2181'", ''],
    ['NAME | CHANGED | rc=0 >>', ''],
    ['$ curl -s http://NAME:8080/commands/srvr', ':8080'],
  ])('are named by the heading %s', async (heading, port) => {
    const all = Object.entries({ a: FOLLOWER, b: '', c: LEADER }).map(
      ([name, text]) => `${heading.replace('NAME', name)}\n${text}`,
    );
    expect(rows(await judge({ all: all.join('') }))).toEqual([
      `a${port} follower`,
      `b${port} silent`,
      `c${port} leader`,
    ]);
  });

  test('may be pasted with colours and no-break spaces', async () => {
    const all = `\x1b[32m# a\x1b[0m\n${LEADER.replaceAll(' ', '\u00a0')}`;
    expect((await judge({ all })).servers).toMatchObject([{ name: 'a', release: '3.8.4', nodeCount: 50 }]);
  });

  test('may follow one that ends with no newline', async () => {
    const all = `# a\n${FOLLOWER}${recorded('3.8.0/zk1.conf')}# b\nimok${LEADER}`;
    expect((await judge({ all })).servers).toMatchObject([{ id: 1 }, { name: 'b', release: '3.8.4' }]);
  });

  test('are named by the prefix that grep gives each line', async () => {
    expect(rows(await judge({ all: 'a:Mode: follower\nb Mode: leader\n' }))).toEqual([
      'a follower',
      'b leader',
    ]);
  });

  test.each([
    [{ all: FOLLOWER + mntr('follower') + LEADER + mntr('leader') }],
    [{ all: FOLLOWER + LEADER + mntr('follower') + mntr('leader') }],
    [{ all: `# a\n${FOLLOWER}# b\n${LEADER}# a\n${FOLLOWER}` }],
    [{ all: `# a.example.com:2181\n${FOLLOWER}# b\n${LEADER}# a\n${FOLLOWER}` }],
    [{ 'a-srvr.txt': FOLLOWER, 'a-mntr.txt': mntr('follower'), b: LEADER }],
    [{ srvr1: FOLLOWER, mntr1: mntr('follower'), srvr2: LEADER }],
  ])('of one server count once: %#', async (files) => {
    const report = await judge(files, { servers: 3 });
    expect(report.servers.map(({ mode }) => mode)).toEqual(['follower', 'leader']);
    expect(report.restartable).toEqual([]);
  });

  test.each([
    ['', 'silent', 'gave no answer'],
    ['mntr is not executed because it is not in the whitelist.\n', 'silent', '4lw.commands.whitelist'],
    ['nc: connect to c port 2181 (tcp) failed: Connection refused\n', 'silent', 'connection refused'],
    [`# c\n${FOLLOWER}# c\n${NOT_SERVING}`, 'silent', 'as follower, and then as not-serving'],
    [JSON.stringify({ command: 'stats', error: NOT_SERVING }), 'not-serving', 'not serving'],
    [mntr('follower', { peer_state: 'following - synchronization' }), 'not-serving', 'not serving'],
    [srvr('read-only'), 'not-serving', 'only reads'],
  ])('such as %j do not count for the quorum', async (c, code, words) => {
    expect(await judge({ a: FOLLOWER, b: LEADER, c }, { servers: 3 })).toMatchObject({
      problems: [{ code, message: expect.stringContaining(words) }],
      restartable: ['c'],
    });
  });

  test('keep every digit of a zxid in JSON', async () => {
    const a = '{"server_stats": {"server_state": "leader", "last_processed_zxid": 9007199254740993}}';
    expect((await judge({ a })).servers[0].zxid).toBe('0x20000000000001');
  });

  test.each([
    ['', /a: empty/],
    ['dataDir=/data\nhello\n', /a: no answer to srvr/],
    ['\nZookeeper version: 3.8.4\nZxid: 0x1\n', /a:2: .* cut short/],
    [srvr('leader', '0xZ'), /a:1: "0xZ" is not a valid zxid/],
    [srvr('boss'), /"boss" is not a mode/],
    ['{"server_stats": {', /a:1: the JSON .* cut short/],
    ['ClickHouse Keeper version: v23\nMode: leader', /Raft/],
    [
      `localhost:2181\n${FOLLOWER}localhost:2181\n${FOLLOWER}# b\n${LEADER}`,
      /several answers are from localhost/,
    ],
    [FOLLOWER.repeat(101), /101 servers are past the limit of 100/],
  ])('are refused: %#', async (a, message) => {
    await expect(judge({ a })).rejects.toThrow(message);
  });

  test('cannot drive a terminal', async () => {
    const text = statusText(await judge({ 'a\u001b[2J': LEADER, b: '{"command":"x","error":"\\u001b[2J"}' }));
    expect(text).toContain('a\\u001b[2J');
    expect(text).not.toContain('\u001b');
  });
});

describe('a data directory', () => {
  const LOG = 'version-2/log.100000001';
  const copy = () => {
    const home = scratch();
    cpSync(join(RECORDED, 'data'), home, { recursive: true });
    return home;
  };
  const put = (name, text) => (home) => writeFileSync(join(home, name), text);
  const alter = (change) => (home) => writeFileSync(join(home, LOG), change(readFileSync(join(home, LOG))));
  const withoutFirstEntry = (log) =>
    Buffer.concat([log.subarray(0, 16), log.subarray(29 + log.readInt32BE(24))]);

  test.each(['', 'version-2'])('is read from "%s"', async (inner) => {
    expect(await inspectStatus([join(RECORDED, 'data', inner)])).toMatchObject({
      healthy: true,
      servers: [{ id: 1, mode: null, disk: { zxid: '0x100000003', currentEpoch: 1, acceptedEpoch: 1 } }],
      restartable: [],
    });
  });

  test('takes its logs from a dataLogDir that follows it', async () => {
    const [home, logs] = [copy(), scratch()];
    renameSync(join(home, LOG), join(logs, 'log.100000001'));
    expect((await inspectStatus([home])).notes[0]).toContain('dataLogDir');
    expect((await inspectStatus([home, logs])).servers).toMatchObject([{ disk: { zxid: '0x100000003' } }]);
  });

  test.each([
    ['myid', put('myid', '1 \n')],
    ['myid', (home) => rmSync(join(home, 'myid'))],
    ['epoch-file', put('version-2/currentEpoch', '')],
    ['epoch-file', put('version-2/currentEpoch', '0')],
    ['epoch-file', put('version-2/acceptedEpoch', '0')],
    ['empty-log', put('version-2/log.100000004', '')],
    ['cut-log', (home) => truncateSync(join(home, LOG), 100)],
    ['cut-log', alter((log) => log.fill(0, 40))],
    ['corrupt-log', alter((log) => log.fill(7, 30, 31))],
    ['corrupt-log', alter((log) => log.fill(0, 0, 4))],
    ['missing-log', alter(withoutFirstEntry)],
    ['cut-snapshot', put('version-2/snapshot.100000002', 'ZKSN and no more')],
    ['no-snapshot', (home) => rmSync(join(home, 'version-2/snapshot.0'))],
  ])('with the fault %s forbids every restart that would need its server: %#', async (code, damage) => {
    const home = copy();
    damage(home);
    const answers = { a: FOLLOWER, b: FOLLOWER, c: LEADER };
    const report = await judge(answers, { servers: 3, myIds: [1, 2, 3], folders: [home] });
    expect(codesOf(report)).toEqual([code]);
    expect(report.restartable).toEqual([]);
  });

  test('must be one', async () => {
    await expect(inspectStatus([scratch({ notes: '' })])).rejects.toThrow('not a data directory');
  });
});

describe('--connect', () => {
  /** A server that gives `reply(command)`, or stays mute if that is undefined. */
  async function mock(reply) {
    const server = createServer((socket) => {
      socket.on('error', () => {});
      socket.on('data', (command) => {
        const text = reply(String(command));
        if (text !== undefined) socket.end(text);
      });
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    return `127.0.0.1:${server.address().port}`;
  }
  const refusal = (command) => `${command} is not executed because it is not in the whitelist.\n`;

  test.each([
    [() => undefined, 'within 0.2 s', 0.2],
    [() => '', 'closed the connection with no answer', 60],
    [() => 'HTTP/1.1 400 Bad Request\r\n', "not ZooKeeper's client port", 60],
    [() => 'x'.repeat(5 * 2 ** 20), 'past the limit of 4 MiB', 60],
    [refusal, 'srvr is not in its whitelist', 60],
  ])('explains a server that tells nothing: %#', async (reply, words, timeout) => {
    const { problems } = await inspectStatus([], { connect: [await mock(reply)], timeout });
    expect(problems.find(({ code }) => code === 'silent').message).toContain(words);
  });

  test('asks a follower that seems to lag once more', async () => {
    const zxids = ['0x200000001', '0x200000401'];
    const follower = await mock((command) =>
      command === 'srvr' ? srvr('follower', zxids.shift()) : refusal(command),
    );
    const leader = await mock((command) => (command === 'srvr' ? LEADER : refusal(command)));
    expect((await inspectStatus([], { connect: [follower, leader], timeout: 60 })).healthy).toBe(true);
  });

  test('does not reach the servers that the configuration or an answer lists', async () => {
    const reached = [];
    const other = await mock((command) => void reached.push(command));
    const lines = `server.1=127.0.0.1:1:2\nserver.2=${other}:3;${other}\n`;
    const named = await mock((command) =>
      command === 'conf' ? `clientPort=1\nserverId=1\n${lines}` : LEADER,
    );
    expect(codesOf(await judge({}, { connect: [named], config: lines, timeout: 60 }))).toEqual(['unseen']);
    expect(reached).toEqual([]);
  });

  test('refuses two names for one server, and a name with no port', async () => {
    const address = await mock(() => FOLLOWER);
    const connect = [address, address.replace('127.0.0.1', 'localhost')];
    await expect(inspectStatus([], { connect, timeout: 60 })).rejects.toThrow('are the same server');
    await expect(inspectStatus([], { connect: ['127.0.0.1'] })).rejects.toThrow('HOST:PORT');
  });
});

test('the command reads stdin, and its exit code tells health from bad input', () => {
  const run = (input) => flecheck(['status', '--servers', '3', '--json'], { input });
  const healthy = run(FOLLOWER + FOLLOWER + LEADER);
  expect([healthy.status, JSON.parse(healthy.stdout).format]).toEqual([0, 'flecheck-status']);
  expect(run(LEADER + LEADER).status).toBe(1);
  expect(run('hello there')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'flecheck: stdin: no answer to srvr, stat or mntr is in it\n',
  });
});
