import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explainLogs } from '../../../src/features/logs/explain-logs.js';
import {
  explain,
  FAILOVER,
  FAILOVER_LEADERS,
  FIXTURES,
  lineOf,
  linesOf,
  mapLines,
  recorded,
  vote,
  written,
} from './recorded.js';

const upTo = (text, pattern) => linesOf(text).slice(0, lineOf(text, pattern)).join('\n');

describe.each(readdirSync(join(FIXTURES, 'healthy')))('the recorded run %s', (run) => {
  const folder = join(FIXTURES, 'healthy', run);
  const { leaders, voters, observers } = JSON.parse(readFileSync(join(folder, 'outcome.json'), 'utf8'));
  const logs = recorded(`healthy/${run}`);

  it.each([undefined, join(folder, 'zoo.cfg')])(
    'gives its leaders, and checks every decision',
    async (config) => {
      const checked = Object.values(logs)
        .join('')
        .match(/\] - (LEADING|FOLLOWING|OBSERVING)$/gm).length;
      expect(await explainLogs([folder], { config })).toMatchObject({
        status: 'leader',
        leaders,
        findings: [],
        mismatches: [],
        decisions: { checked, unknown: 0 },
        ensemble: { voters, observers },
      });
    },
  );

  it.each(Object.keys(logs))('raises no alarm from %s alone', async (name) => {
    const report = await explain({ [name]: logs[name] });
    expect(report).toMatchObject({
      status: 'leader',
      findings: [],
      mismatches: [],
      decisions: { unknown: 0 },
    });
    for (const { id, epoch } of report.leaders)
      expect(leaders).toContainEqual({ id, epoch: epoch ?? expect.anything() });
  });
});

describe.each(readdirSync(join(FIXTURES, 'releases')))('a failover of release %s', (release) => {
  const logs = recorded(`releases/${release}`);

  it('is held to the rules of that release', async () => {
    const report = await explain(logs);
    expect(report).toMatchObject({
      status: 'leader',
      leaders: FAILOVER_LEADERS,
      findings: [],
      decisions: { checked: 6, unknown: 0 },
      mismatches: [],
    });
    expect(report.elections[1].check.args).toContain(release);
  });

  it("is explained by a follower's log that does not name the release", async () => {
    const log = logs['server-1.log'].replaceAll('zookeeper.version', '');
    expect(await explain({ log })).toMatchObject({
      status: 'leader',
      leaders: [{ id: 2 }, { id: 3 }],
      decisions: { checked: 2, unknown: 0 },
    });
  });
});

describe('the story of an election', () => {
  const logs = recorded(FAILOVER);

  it('tells why it began, who proposed what, who won and why, and how long it took', async () => {
    const [start, failover] = (await explain(logs)).elections;
    expect(start).toMatchObject({
      began: { cause: 'start', server: 1 },
      leader: 2,
      leaderless: { ms: 2536 },
    });
    expect(failover).toEqual({
      began: {
        cause: 'leader-lost',
        message: 'server 3 lost leader 2',
        server: 3,
        time: '2026-12-25 16:41:53,359',
        file: 'server-3.log',
        line: lineOf(logs['server-3.log'], /Exception when following/),
      },
      lost: {
        reason: 'closed',
        message: 'the connection from server 3 to leader 2 was closed at the other end',
        server: 3,
        file: 'server-3.log',
        line: lineOf(logs['server-3.log'], /Exception when following/),
      },
      proposals: [3, 1].map((id) => ({ id, epoch: 1, zxid: '0x10000000c' })),
      established: true,
      leader: 3,
      epoch: 2,
      won: { over: 1, by: 'id' },
      leaderless: { ms: 425, server: 3 },
      failedDecisions: [],
      joined: [1, 2, 3],
      absent: [],
      check: {
        args: 'check --servers 3 --rules 3.8.0 --zxids 1.12,1.12,1.12 --leader-lost 2'.split(' '),
        guessed: [2],
      },
    });
  });

  it('names who never joined, and a decision that came to nothing', async () => {
    const { elections } = await explain(recorded('healthy/observer'));
    expect(elections[1]).toMatchObject({
      absent: [2],
      failedDecisions: [{ server: 4, leader: 2, count: 1 }],
    });
  });

  it('follows 17 leaders through pauses and kills, won by epoch, zxid and id', async () => {
    const report = await explain(recorded('pauses-and-kills'));
    expect(report.leaders.map(({ id }) => id).join('')).toBe('33332231333313333');
    expect(report.leaders.map(({ epoch }) => epoch)).toEqual(Array.from({ length: 17 }, (_, at) => at + 1));
    expect(report).toMatchObject({ mismatches: [], decisions: { checked: 86, unknown: 0 } });
    expect(report.findings.map(({ kind }) => kind)).toEqual([
      'leader-keeps-changing',
      ...Array(3).fill('leader-silent'),
    ]);
    expect(report.findings[0].message).toMatch(
      /lost 16 times in 71.2 s, \d+ after silence until a timeout and \d after a closed/,
    );
    expect(report.elections[7]).toMatchObject({
      began: { cause: 'quorum-lost' },
      won: { over: 2, by: 'epoch' },
    });
    expect(report.elections[8].won).toEqual({ over: 2, by: 'zxid' });
  });

  it("finds both leaders and their epochs in a follower's log", async () => {
    expect((await explain({ 'a.log': logs['server-1.log'] })).leaders).toEqual(FAILOVER_LEADERS);
  });

  it('does not take the epoch of a term whose election is cut off for that of the next', async () => {
    const lines = linesOf(logs['server-1.log']);
    const [first, second] = [...lines.keys()].filter((at) => lines[at].includes('UPTODATE'));
    const { leaders } = await explain({ log: lines.slice(first, second + 1).join('\n') });
    expect(leaders).toEqual([{ id: 3, epoch: null }]);
  });

  it('keeps the order of leaders when the ensemble is wiped and counts from 1 again', async () => {
    const later = mapLines(recorded('healthy/three-in-order'), (line) =>
      line.replace('2026-12-25', '2026-12-26'),
    );
    const both = Object.fromEntries(Object.keys(logs).map((name) => [name, logs[name] + later[name]]));
    expect(await explain(both)).toMatchObject({
      status: 'leader',
      leaders: [...FAILOVER_LEADERS, { id: 2, epoch: 1 }],
    });
  });

  it('numbers the servers from 1 in the check command', async () => {
    const log = written([
      'New election. My id = 20, proposed zxid=0x100000005',
      vote('LOOKING', 20, 'LOOKING', 20, { epoch: 2, zxid: '0x100000005' }),
      'Cannot open channel to 10 at election address a:1',
      'Cannot open channel to 30 at election address b:1',
    ]);
    const [{ check }] = (await explain({ log })).elections;
    expect(check.args.join(' ')).toBe(
      'check --servers 3 --rules 3.9.5 --zxids 1.5,1.5,1.5 --epochs 2,2,2 --down 1,3',
    );
  });
});

describe("a follower's log that ends behind the leader that it had before, with no write between", () => {
  const zxid = '0x100000005';
  const heard = (from, state, leader, round, epoch) =>
    vote('LOOKING', from, state, leader, { round, epoch, zxid });
  const joining = (votes) => [
    'LOOKING',
    `New election. My id = 1, proposed zxid=${zxid}`,
    ...votes,
    'FOLLOWING',
    `Getting a diff from the leader ${zxid}`,
    'Learner received UPTODATE message',
  ];
  const electing = (epoch) =>
    [
      [1, 1],
      [3, 3],
      [1, 3],
    ].map(([from, leader]) => heard(from, 'LOOKING', leader, epoch, epoch));
  const leadersAfter = async (votes) => {
    const log = written([...joining(electing(1)), 'Exception when following the leader', ...joining(votes)]);
    return (await explain({ log })).leaders;
  };

  it('shows a new term if that leader was looking too', async () => {
    expect(await leadersAfter(electing(2))).toEqual([
      { id: 3, epoch: 2 },
      { id: 3, epoch: null },
    ]);
  });

  it('shows the same term if that leader was still leading', async () => {
    const votes = [
      heard(1, 'LOOKING', 1, 2, 2),
      heard(2, 'FOLLOWING', 3, 1, 2),
      heard(3, 'LEADING', 3, 1, 2),
    ];
    expect(await leadersAfter(votes)).toEqual([{ id: 3, epoch: 2 }]);
  });
});

describe('how the logs end', () => {
  const logs = recorded(FAILOVER);
  const killed = upTo(logs['server-2.log'], /Sending DIFF|Follower sid: 3/);
  const looking = upTo(logs['server-1.log'], /Cannot open channel to 2/).concat(
    '\njava.net.ConnectException',
  );
  const hours = (by) => (line) => line.replace(/^(\S+ )16/, `$1${16 + by}`);

  it.each([0, 3, -3])(
    'with no leader, when it and a follower were killed (clock off by %i h)',
    async (by) => {
      const files = {
        ...mapLines({ 'server-1.log': looking }, hours(by)),
        'server-2.log': killed,
        'server-3.log': upTo(logs['server-3.log'], /Committing global/),
      };
      const report = await explain(files);
      expect(report).toMatchObject({ status: 'no-leader', leaders: [{ id: 2, epoch: 1 }] });
      expect(report.elections[1]).toMatchObject({
        established: false,
        leader: null,
        began: { cause: 'leader-lost' },
      });
    },
  );

  it('with a leader, when one server cannot join it', async () => {
    const report = await explain(recorded('troubled/epoch-refused'));
    expect(report).toMatchObject({
      status: 'leader',
      elections: [{ leader: 2, joined: [1, 2], absent: [3] }],
    });
  });

  it("with a leader, when a follower's log was copied in mid-election", async () => {
    expect(await explain({ ...logs, 'server-1.log': looking })).toMatchObject({
      status: 'leader',
      findings: [],
    });
  });

  it('unknown, when they stop just after a decision', async () => {
    const report = await explain({ log: upTo(logs['server-1.log'], /- FOLLOWING$/) });
    expect(report).toMatchObject({ status: 'unknown', findings: [], decisions: { checked: 2, unknown: 0 } });
  });
});
