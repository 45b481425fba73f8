import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { explainLogs } from '../../../src/features/logs/explain-logs.js';
import { ROOT, scratch } from '../../support/cli.js';

export const FIXTURES = join(ROOT, 'test/fixtures/logs');
export const FAILOVER = 'healthy/leader-killed-rejoins';
export const FAILOVER_LEADERS = [
  { id: 2, epoch: 1 },
  { id: 3, epoch: 2 },
];

/** A recorded run's logs, as text by file name. */
export function recorded(run) {
  const names = readdirSync(join(FIXTURES, run)).filter((name) => name.includes('.log'));
  const bytes = (name) => readFileSync(join(FIXTURES, run, name));
  return Object.fromEntries(
    names.map((name) => [
      name.replace('.gz', ''),
      String(name.endsWith('.gz') ? gunzipSync(bytes(name)) : bytes(name)),
    ]),
  );
}

/** Explains logs given as text by file name. The report names them so, too. */
export async function explain(files, options = {}) {
  const folder = scratch(files);
  const config = options.config && join(folder, options.config);
  const report = await explainLogs([folder], { ...options, config });
  return JSON.parse(JSON.stringify(report).replaceAll(`${folder}/`, ''));
}

export const linesOf = (text) => text.trimEnd().split('\n');

/** Rewrites each line. `change` may give a list, or an empty one. */
export function mapLines(files, change) {
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      name,
      `${linesOf(text)
        .flatMap((line, at) => change(line, Number(/\d+/.exec(name)), at))
        .join('\n')}\n`,
    ]),
  );
}

/** The number of the last line that matches. */
export const lineOf = (text, pattern) => linesOf(text).findLastIndex((line) => pattern.test(line)) + 1;

export function vote(myState, from, state, leader, { round = 1, epoch = 0, zxid = '0x0' } = {}) {
  return `Notification: my state:${myState}; n.sid:${from}, n.state:${state}, n.leader:${leader}, n.round:0x${round.toString(16)}, n.peerEpoch:0x${epoch.toString(16)}, n.zxid:${zxid}, message format version:0x2, n.config version:0x0`;
}

export const summary = ({ findings }) =>
  findings.map(({ kind, server, peers }) => `${kind} ${server}>${peers}`);

export const begins = (id) => [
  'LOOKING',
  `New election. My id =  ${id}, proposed zxid=0x0`,
  vote('LOOKING', id, 'LOOKING', id),
];
export const elects2 = [vote('LOOKING', 2, 'LOOKING', 2), vote('LOOKING', 1, 'LOOKING', 2), 'FOLLOWING'];
export const SYNCS = ['Getting a diff from the leader 0x0', 'Learner received UPTODATE message'];
export const TIMEOUT = 'Notification time out: 400';
export const REFUSED = 'java.net.ConnectException: Connection refused';
export const cannotOpen = (peer, exception, port = 3888) => [
  `Cannot open channel to ${peer} at election address zk${peer}/10.0.0.${peer}:${port}`,
  exception,
];

/**
 * A log of these messages, 10 ms apart, at level INFO unless they begin with another. A number is a pause in ms,
 * and the lines of a stack trace get no layout.
 */
export function written(messages) {
  let ms = Date.UTC(2026, 0, 1);
  const lines = messages.flatMap((message) => {
    ms += typeof message === 'number' ? message : 10;
    if (typeof message === 'number') return [];
    if (/^(javax?\.|org\.|Caused by|\t)/.test(message)) return message;
    return `${new Date(ms).toISOString()} ${/^(WARN|ERROR) /.test(message) ? '' : 'INFO '}${message}`;
  });
  return `${lines.join('\n')}\n`;
}

export function zooCfg(voters, ...more) {
  const servers = voters.map((id) => `server.${id}=zk${id}:2888:3888`);
  return [
    'tickTime=2000',
    'initLimit=10',
    'syncLimit=5',
    'dataDir=/data',
    'clientPort=2181',
    ...servers,
    ...more,
  ].join('\n');
}
