// What shows which program wrote a file.
import type { Entry, Message } from './entry.js';

/** What some line of a file may show. Each is looked for only until it is found. */
export const SIGNS = {
  server:
    /zookeeper\.server\.|o\.a\.z\.s(?:erver)?\.|\[myid[:=]\d+\]|ZooKeeperServer|ServerCnxn|QuorumPeer|ZooKeeper JMX enabled/,
  zooKeeper: /org\.apache\.zookeeper|o\.a\.z\.|\[myid[:=]/,
  client: /\bClientCnxn\b|ZooKeeperClient\b|org\.apache\.curator|zookeeper\.ZooKeeper\b/,
  keeper: /> (?:RaftInstance|Keeper[A-Z]\w+):|Starting ClickHouse Keeper/,
  // Bitnami's start script logs `INFO ==>`, and Google Cloud gives all of stdout that severity.
  info: /INFO(?<!"severity" ?: ?"INFO)(?![^\n]{0,20}==>)/,
};
export type Sign = keyof typeof SIGNS;

/** Lines that other programs and config files have too. */
const COMMONPLACE: readonly Message['kind'][] = [
  'gap',
  'member',
  'listening',
  'error',
  'disk-full',
  'jvm-pause',
];

/** Only a ZooKeeper server writes such a line. */
export function isServersOwn(entry: Entry): boolean {
  if (entry.kind === 'fatal') return entry.during !== 'any-program' && entry.during !== 'exit';
  return entry.kind === 'unread-vote' ? entry.isOld : !COMMONPLACE.includes(entry.kind);
}
