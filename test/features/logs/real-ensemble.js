// Real ZooKeeper servers, one process each, that listen on 127.0.0.1 only.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const JARS = ['zookeeper', 'slf4j-log4j12', 'log4j-1.2'].map((name) => `/usr/share/java/${name}.jar`);
const LAYOUT = '%d{ISO8601} [myid:%X{myid}] - %-5p [%t:%C{1}@%L] - %m%n';

export const hasZooKeeper = () => JARS.every(existsSync) && spawnSync('java', ['-version']).status === 0;

export async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(listeners.map((listener) => once(listener, 'listening')));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), 'close')));
  return ports;
}

/** Starts a server in `home`, which keeps its data. It resolves no name but those in `hosts`. */
export function startServer({
  home,
  log,
  id,
  clientPort,
  settings,
  hosts = '',
  javaFlags = [],
  jars = JARS,
}) {
  mkdirSync(home, { recursive: true });
  const files = {
    myid: [id],
    hosts: [hosts],
    'zoo.cfg': [
      `dataDir=${home}`,
      `clientPort=${clientPort}`,
      'clientPortAddress=127.0.0.1',
      'admin.enableServer=false',
      ...settings,
    ],
    'log4j.properties': [
      'log4j.rootLogger=INFO,file',
      'log4j.appender.file=org.apache.log4j.FileAppender',
      `log4j.appender.file.File=${log}`,
      'log4j.appender.file.layout=org.apache.log4j.PatternLayout',
      `log4j.appender.file.layout.ConversionPattern=${LAYOUT}`,
    ],
  };
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(home, name), `${lines.join('\n')}\n`);
  const flags = [
    '-Xmx64m',
    '-XX:TieredStopAtLevel=1',
    '-XX:+UseSerialGC',
    `-Djdk.net.hosts.file=${home}/hosts`,
  ];
  const main = ['org.apache.zookeeper.server.quorum.QuorumPeerMain', join(home, 'zoo.cfg')];
  return spawn('java', [...flags, ...javaFlags, '-cp', [home, ...jars].join(':'), ...main], {
    stdio: 'ignore',
  });
}

export async function kill(server) {
  if (server.kill('SIGKILL')) await once(server, 'exit');
}

/** Waits until the log has had this text `times` times. */
export async function untilLogged(log, text, times = 1) {
  const read = () => (existsSync(log) ? readFileSync(log, 'utf8') : '');
  for (const deadline = Date.now() + 120_000; read().split(text).length <= times; await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`${log} never said "${text}":\n${read().slice(-2000)}`);
  }
}
