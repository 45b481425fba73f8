import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { flecheck, scratch } from '../../support/cli.js';
import { needs } from '../../support/needs.js';
import { freePorts, hasZooKeeper, kill, startServer, untilLogged } from './real-ensemble.js';
import { FAILOVER, FAILOVER_LEADERS, FIXTURES, recorded } from './recorded.js';

const logs = (args, options = {}) => flecheck(['logs', ...args], { cwd: FIXTURES, ...options });
const follower = recorded(FAILOVER)['server-1.log'];

describe('flecheck logs', () => {
  it('opens with the servers and the findings, and exits with 1 when there is no leader', () => {
    const { status, stdout, stderr } = logs(['troubled/alone']);
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
    expect(stdout).toMatch(
      /^Server 1 {2}LOOKING {2}last seen .*\n\nThe logs end with no leader\. 3 findings:\n\nno-quorum: .*\n {2}at troubled\/alone\/server-1\.log:\d+\n {2}Start/,
    );
  });

  it('reads gzip from stdin, beside a file', () => {
    const { status, stdout } = logs(['-', `${FAILOVER}/server-3.log`, '--json'], {
      input: gzipSync(follower),
    });
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      format: 'flecheck-logs',
      version: 1,
      leaders: FAILOVER_LEADERS,
      servers: [{ id: 1, files: ['stdin'], release: '3.8.0' }, { id: 3 }],
    });
  });

  it('exits with 1 on a mismatch, though there is a leader', () => {
    const { status, stdout } = logs(['-'], { input: follower.replace(/- FOLLOWING/, '- LEADING') });
    expect(status).toBe(1);
    expect(stdout).toMatch(/mismatch at stdin:\d+: server 1 turned LEADING, but by the rules of 3\.8\.0/);
  });

  it("exits with 3 when ZooKeeper's log shows no election", () => {
    const { status, stdout } = logs(['-'], {
      input: '[myid:1] - INFO [NIOServerCnxn@1] - Closed socket connection\n',
    });
    expect({ status, stdout }).toEqual({ status: 3, stdout: 'The logs show no election. No findings.\n' });
  });

  it('exits with 1 when a server has failed, though there is a leader', () => {
    const { status, stdout } = logs(['faults/3.4.14/empty-txn-log']);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^Server 3 +failed +last seen .* last fatal error: java\.io\.EOFException/m);
  });

  it.each([
    [1, 'WARN Cannot open channel to 2 at election address zk2:3888'],
    [3, 'WARN Cannot open channel to 2 at election address zk2:3888\njava.net.ConnectException'],
  ])('exits with %i when the outcome is unknown, after %j', (status, input) => {
    expect(logs(['-'], { input })).toMatchObject({ status, stdout: expect.stringContaining('is unknown') });
  });

  it('tells the last ten elections, or all', () => {
    const told = (...flags) => logs(['pauses-and-kills', ...flags]).stdout.match(/^Election \d+/gm);
    expect(told()).toHaveLength(10);
    expect(told('--all')).toHaveLength(17);
  });

  it('does not let a log drive the terminal', () => {
    const { stdout } = logs(['-'], { input: 'Cannot open channel to 2 at election address zk\x08\u202e:1' });
    expect(stdout).toContain(String.raw`zk\u0008\u202e:1`);
  });

  it.each([
    [[], /stdin: not a ZooKeeper log: it is empty/],
    [['README.md'], /README\.md: not a ZooKeeper log/],
    [[FAILOVER, '--frob'], /Unknown argument: --frob/],
    [[FAILOVER, '--rules', '3.8', '--rules', '3.9'], /--rules: give one value/],
    [['-', '--config', '-'], /stdin cannot be both/],
  ])('refuses %j', (args, message) => {
    const { status, stdout, stderr } = logs(args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(message);
  });

  it.each([
    [['healthy/five-in-order']],
    [['healthy/observer', '--config', 'healthy/observer/zoo.cfg']],
    [['troubled/slow-sync']],
    [['troubled/rollover']],
  ])('suggests check commands that run, and in which the real winner can win: %j', (args) => {
    for (const { check, leader } of JSON.parse(logs([...args, '--json']).stdout).elections) {
      const { status, stdout, stderr } = flecheck([...check.args, '--until', 'elected', '--json'], {
        cwd: FIXTURES,
      });
      expect(status, stderr).toBe(0);
      expect(JSON.parse(stdout).possibleLeaders).toContain(leader ?? 2);
    }
  });
});

needs('Java and ZooKeeper', hasZooKeeper())('a real ensemble of three', () => {
  it('loses its leader, and flecheck logs explains what followed', async () => {
    const [homes, folder] = [scratch(), scratch()];
    const ports = await freePorts(9);
    const settings = ['tickTime=2000', 'initLimit=30', 'syncLimit=30'].concat(
      [1, 2, 3].map((id) => `server.${id}=127.0.0.1:${ports[id - 1]}:${ports[id + 2]}`),
    );
    const log = (id) => join(folder, `${id}.log`);
    const start = (id) => {
      const server = startServer({
        home: join(homes, `${id}`),
        log: log(id),
        id,
        clientPort: ports[id + 5],
        settings,
      });
      onTestFinished(() => kill(server));
      return server;
    };
    const [, leader] = [1, 2].map(start);
    await untilLogged(log(1), 'UPTODATE');
    start(3);
    await untilLogged(log(3), 'UPTODATE');
    await kill(leader);
    await untilLogged(log(1), 'UPTODATE', 2);
    await untilLogged(log(3), 'Have quorum');

    const { status, stdout } = logs([folder, '--config', join(homes, '1/zoo.cfg'), '--json']);
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({ leaders: FAILOVER_LEADERS, mismatches: [], decisions: { unknown: 0 } });
    expect(report.decisions.checked).toBeGreaterThanOrEqual(5);
    expect(report.elections[1]).toMatchObject({
      began: { cause: 'leader-lost' },
      won: { over: 1 },
      absent: [2],
    });
    expect(report.findings.filter(({ ongoing }) => ongoing)).toEqual([]);
    expect(status).toBe(0);
  });
});
