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

export default [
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
