import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measure } from './measure.js';

const GIGABYTE = 2 ** 30;
const FAILOVER = new URL('../fixtures/logs/healthy/leader-killed-rejoins/server-1.log', import.meta.url);

/** What a busy server logs about its clients. */
function clientLines(count) {
  const head = (level, thread) => `2026-12-25 16:41:50,000 [myid:1] - ${level} [${thread}] -`;
  return Array.from({ length: count }, (_, at) => {
    const [session, client] = [`0x100000d5ab4${at.toString(16)}`, `/10.0.${at % 256}.7:${30_000 + at}`];
    return [
      `${head('INFO ', 'NIOServerCxn.Factory:0.0.0.0/0.0.0.0:2181:NIOServerCnxnFactory@222')} Accepted socket connection from ${client}`,
      `${head('INFO ', 'CommitProcessor:1:LearnerSessionTracker@116')} Committing global session ${session}`,
      `${head('WARN ', 'NIOWorkerThread-2:NIOServerCnxn@371')} Unexpected exception`,
      `EndOfStreamException: Unable to read additional data from client, it probably closed the socket: address = ${client}, session = ${session}`,
      '\tat org.apache.zookeeper.server.NIOServerCnxn.handleFailedRead(NIOServerCnxn.java:170)',
      '\tat java.base/java.lang.Thread.run(Thread.java:840)\n',
    ].join('\n');
  }).join('');
}

/** A real failover for each mebibyte of other lines. Each is in epochs of its own. */
function writeLog(path) {
  const [failover, noise] = [readFileSync(FAILOVER, 'utf8'), clientLines(1500)];
  let runs = 0;
  for (let size = 0; size < GIGABYTE; runs += 1) {
    const later = (epoch) => (Number.parseInt(epoch || '0', 16) + 2 * runs).toString(16);
    const run = failover
      .replace(/(?<=n\.peerEpoch:0x)\w+/g, later)
      .replace(
        /(?<=(?:zxid[:= ]|leader )0x)(?:0\b|(\w+)(\w{8}))/g,
        (_, epoch, counter = '00000000') => later(epoch) + counter,
      );
    appendFileSync(path, run + noise);
    size += run.length + noise.length;
  }
  return runs;
}

/** A follower of an ensemble that flaps and takes no writes, so that every term has the same leader and zxid. */
function flapping(elections) {
  const vote = (from, leader, round) =>
    `Notification: my state:LOOKING; n.sid:${from}, n.state:LOOKING, n.leader:${leader}, n.round:0x${round.toString(16)}, n.peerEpoch:0x${round.toString(16)}, n.zxid:0x100000005, message format version:0x2, n.config version:0x0`;
  return Array.from({ length: elections }, (_, at) =>
    [
      'LOOKING',
      'New election. My id = 1, proposed zxid=0x100000005',
      ...[vote(1, 1, at + 1), vote(3, 3, at + 1), vote(1, 3, at + 1)],
      'FOLLOWING',
      'Getting a diff from the leader 0x100000005',
      'Learner received UPTODATE message',
      'Exception when following the leader',
    ].map((message) => `${new Date(at * 60_000).toISOString()} [myid:1] - INFO - ${message}\n`),
  )
    .flat()
    .join('');
}

export default [
  {
    name: 'logs: 10,000 and 40,000 elections with no write between them',
    target: 'under 5 s, and under five times that',
    run() {
      const [few, many] = [10_000, 40_000].map((count) => {
        const options = { input: flapping(count), stdio: ['pipe', 'pipe', 'inherit', 'pipe'] };
        const { seconds, stdout } = measure(['logs', '-', '--json'], options);
        return { seconds, isRight: JSON.parse(stdout).leaders.length === count };
      });
      return {
        result: `${few.seconds.toFixed(1)} s and ${many.seconds.toFixed(1)} s`,
        met: few.isRight && many.isRight && few.seconds < 5 && many.seconds < 5 * few.seconds,
      };
    },
  },
  {
    name: 'logs: 1 GB, mostly other lines',
    target: 'under 20 s and 200 MB',
    async run() {
      const folder = mkdtempSync(join(tmpdir(), 'flecheck-bench-'));
      try {
        const runs = writeLog(join(folder, 'zookeeper.log'));
        const { seconds, peakMb, status, stdout } = measure(['logs', folder, '--json']);
        const { elections, decisions } = JSON.parse(stdout);
        const isRight = status === 0 && elections.length === 2 * runs && decisions.checked === 2 * runs;
        return {
          result: `${seconds.toFixed(1)} s, ${peakMb.toFixed(0)} MB, ${elections.length} elections`,
          met: isRight && seconds < 20 && peakMb < 200,
        };
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    },
  },
];
