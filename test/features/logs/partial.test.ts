// A log that shows only a part of what happened must not be made to say more.
import { describe, expect, it } from 'vitest';
import { renderLogsText } from '../../../src/features/logs/report-text.js';
import {
  begins,
  cannotOpen,
  explain,
  FAILOVER,
  linesOf,
  mapLines,
  REFUSED,
  recorded,
  summary,
  TIMEOUT,
  vote,
  written,
} from './recorded.js';

const logs = recorded(FAILOVER);

it('a log that is cut anywhere dates its elections in order, and raises no alarm', async () => {
  const lines = linesOf(logs['server-1.log']);
  for (let cut = 0; cut < lines.length - 3; cut += 3) {
    const { elections, findings } = await explain({ log: lines.slice(cut).join('\n') });
    const starts = elections.map(({ began }) => began.line);
    expect({ cut, findings, starts }).toEqual({
      cut,
      findings: [],
      starts: [...new Set(starts)].sort((a, b) => a - b),
    });
  }
});

it('a log that stops during a boot shows no election', async () => {
  const report = await explain({ log: written(['Reading configuration from: zoo.cfg']) });
  expect(report).toMatchObject({ status: 'unknown', servers: [{ state: 'starting' }] });
});

it('logs that stop just after one server has decided leave the outcome unknown', async () => {
  const b = written([...begins(2), vote('LOOKING', 1, 'LOOKING', 2), 'LEADING']);
  expect(await explain({ a: written(begins(1)), b })).toMatchObject({
    status: 'unknown',
    servers: [{ state: 'looking' }, { state: 'elected' }],
  });
  expect((await explain({ a: written([...begins(1), TIMEOUT]), b })).status).toBe('no-leader');
});

describe('at level WARN', () => {
  const warned = (messages) => written(messages).replaceAll(' INFO ', ' WARN ');

  it('a healthy failover has an unknown outcome', async () => {
    const report = await explain(mapLines(logs, (line) => (line.includes(' - INFO ') ? [] : line)));
    expect(report).toMatchObject({ status: 'unknown', elections: [] });
    expect(renderLogsText(report)).toContain('There are no INFO lines');
  });

  it('a server that dials to the end has no leader', async () => {
    const log = warned([1, 2, 3].flatMap(() => [60_000, ...cannotOpen(2, REFUSED)]));
    expect(await explain({ log })).toMatchObject({ status: 'no-leader', findings: [{ peers: [2] }] });
    const later = `${log}2026-01-01T05:00:00.000Z WARN Something else\n`;
    expect(await explain({ log: later })).toMatchObject({ status: 'unknown', findings: [] });
  });

  it('each fatal error is told, and only the last still holds', async () => {
    const fails = (why) => ['ERROR Unexpected exception, exiting abnormally', `java.io.IOException: ${why}`];
    const { findings } = await explain({ log: warned([...fails('old'), 3_600_000, ...fails('new')]) });
    expect(findings).toMatchObject([
      { exception: 'java.io.IOException: new', ongoing: true },
      { exception: 'java.io.IOException: old', ongoing: false },
    ]);
  });
});

it('the votes of 3.3 give a warning, and no claim that nobody voted', async () => {
  const old =
    'Notification: 3 (n.leader), 4294967300 (n.zxid), 7 (n.round), LEADING (n.state), 3 (n.sid), LOOKING (my state)';
  const report = await explain({ log: written([old, TIMEOUT]) });
  expect(report).toMatchObject({ findings: [], warnings: [expect.stringMatching(/^log:1: .*3\.3/)] });
});

it('a hole among the ids makes the voters a guess', async () => {
  const log = written([
    vote('LOOKING', 2, 'LOOKING', 2),
    ...cannotOpen(4, REFUSED),
    'Have smaller server identifier, so dropping the connection: (5, 2)',
    vote('LOOKING', 1, 'LOOKING', 2),
  ]);
  const report = await explain({ log });
  expect(report.ensemble).toMatchObject({ voters: [1, 2, 4, 5], missing: [3] });
  expect(summary(report)).toContain('no-quorum 2>4,5');
  expect(report.elections[0].check.args.join(' ')).toMatch(/--servers 5 .* --down 3,4,5/);
});

describe("another program's log", () => {
  const client = written([
    'Opening socket connection to server zk1/10.0.0.1:2181 (org.apache.zookeeper.ClientCnxn)',
    'ERROR Fatal error during startup',
  ]);

  it.each([
    [client, /log of a ZooKeeper client/],
    [client + written(['ERROR Exiting JVM with code 1']), /log of a ZooKeeper client/],
    [
      '2026.03.02 09:00:01.000000 [ 12 ] {} <Warning> RaftInstance: Election timeout',
      /ClickHouse Keeper.*Raft/,
    ],
  ])('is refused by name (%#)', async (log, message) => {
    await expect(explain({ log })).rejects.toThrow(message);
  });

  it("is left out beside a server's", async () => {
    expect(await explain({ client, log: written(begins(1)) })).toMatchObject({
      servers: [{ id: 1 }],
      errors: [],
      warnings: [expect.stringMatching(/^client: /)],
    });
  });
});
