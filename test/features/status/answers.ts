import { join } from 'node:path';
import { inspectStatus } from '../../../src/features/status/inspect-status.js';
import { ROOT, scratch } from '../../support/cli.js';

/** Real answers of an ensemble of three that 3 leads, by release, and the data directory of its server 1. */
export const RECORDED = join(ROOT, 'test/fixtures/status');
export const NOT_SERVING = 'This ZooKeeper instance is not currently serving requests\n';

export const srvr = (mode, zxid = '0x200000400', nodes = 50, release = '3.8.4') =>
  `Zookeeper version: ${release}-abc\nReceived: 2\nZxid: ${zxid}\nMode: ${mode}\nNode count: ${nodes}\n`;

export const mntr = (mode, more = {}) =>
  Object.entries({ version: '3.8.4', server_state: mode, ...more })
    .map(([key, value]) => `zk_${key}\t${value}\n`)
    .join('');

export const serverLines = (count) =>
  Array.from({ length: count }, (_, at) => `server.${at + 1}=zk${at + 1}.example.com:2888:3888\n`).join('');

export const codesOf = ({ problems }) => problems.map(({ code }) => code);

/** Judges answers given as text by file name, and the text of a `config`. The report names the files so, too. */
export async function judge(files, { config, folders = [], ...options } = {}) {
  const folder = scratch({ ...files, ...(config && { 'zoo.cfg': config }) });
  const paths = [...Object.keys(files).map((name) => join(folder, name)), ...folders];
  const report = await inspectStatus(paths, { ...options, config: config && join(folder, 'zoo.cfg') });
  return JSON.parse(JSON.stringify(report).replaceAll(`${folder}/`, ''));
}
