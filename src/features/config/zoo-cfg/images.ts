// The variables from which each image of ZooKeeper writes its `zoo.cfg` and `myid`.
import { unquoted } from './read-value.js';
import type { Setting, Settings } from './settings.js';
import type { Warning } from './warning.js';
import { parseEntries, parseZooServers } from './zoo-servers.js';

export interface Image {
  readonly title: string;
  readonly names: RegExp;
  readonly list: string;
  /** How each entry of that list is written. */
  readonly entry: 'server.ID=HOST:PORT:PORT' | 'HOST:PORT:PORT';
  readonly id: string;
  /** The id that its script writes if none is set. */
  readonly usualId?: string;
}

export const IMAGES: readonly Image[] = [
  {
    title: 'the official image',
    names: /^((docker\.io\/)?library\/|docker\.io\/)?zookeeper$/,
    list: 'ZOO_SERVERS',
    entry: 'server.ID=HOST:PORT:PORT',
    id: 'ZOO_MY_ID',
    usualId: '1',
  },
  {
    title: "Bitnami's image",
    names: /(^|\/)bitnami\w*\/zookeeper$/,
    list: 'ZOO_SERVERS',
    entry: 'HOST:PORT:PORT',
    id: 'ZOO_SERVER_ID',
    usualId: '1',
  },
  {
    title: "Confluent's image",
    names: /(^|\/)cp-zookeeper$/,
    list: 'ZOOKEEPER_SERVERS',
    entry: 'HOST:PORT:PORT',
    id: 'ZOOKEEPER_SERVER_ID',
  },
];

export const LIST_KEYS = [...new Set(IMAGES.map(({ list }) => list))];
export const ID_KEYS = IMAGES.map(({ id }) => id);

/** The variables that each give one setting. */
const SETTINGS: Readonly<Record<string, string>> = {
  ZOO_TICK_TIME: 'tickTime',
  ZOO_INIT_LIMIT: 'initLimit',
  ZOO_SYNC_LIMIT: 'syncLimit',
  ZOO_STANDALONE_ENABLED: 'standaloneEnabled',
  ZOO_RECONFIG_ENABLED: 'reconfigEnabled',
  ZOO_TLS_QUORUM_ENABLE: 'sslQuorum',
  ZOO_PEER_TYPE: 'peerType',
  ZOOKEEPER_TICK_TIME: 'tickTime',
  ZOOKEEPER_INIT_LIMIT: 'initLimit',
  ZOOKEEPER_SYNC_LIMIT: 'syncLimit',
  ZOOKEEPER_SSL_QUORUM: 'sslQuorum',
  ZOOKEEPER_ELECTION_ALG: 'electionAlg',
};
/** Bitnami's script takes these words for true and false. */
const SWITCHES: ReadonlyMap<string, string> = new Map([
  ['yes', 'true'],
  ['no', 'false'],
]);

/** Confluent's script splits each of these at every semicolon, and numbers the parts from 1. */
const NUMBERED = { ZOOKEEPER_SERVERS: 'server', ZOOKEEPER_GROUPS: 'group', ZOOKEEPER_WEIGHTS: 'weight' };

/** The keys that can change who votes. */
export const SHAPING_VARIABLES = ['ZOO_SERVERS', 'ZOO_CFG_EXTRA', ...Object.keys(NUMBERED)];

/** The lines that a container's start script would write to `zoo.cfg`. */
export function settingsOfVariables(variables: Settings, warnings: Warning[]): Settings {
  const settings = new Map<string, Setting>();
  const add = (more: Settings): void => {
    for (const [key, setting] of more) settings.set(key, setting);
  };
  const given = (name: string): Setting | undefined => {
    const variable = variables.get(name);
    return variable && unquoted(variable.value) !== ''
      ? { ...variable, value: unquoted(variable.value) }
      : undefined;
  };
  for (const [name, key] of Object.entries(SETTINGS)) {
    const variable = given(name);
    if (variable)
      settings.set(key, { ...variable, key, value: SWITCHES.get(variable.value) ?? variable.value });
  }
  const [servers, extra] = [given('ZOO_SERVERS'), given('ZOO_CFG_EXTRA')];
  if (servers) add(parseZooServers(servers.value, servers, warnings));
  for (const [name, kind] of Object.entries(NUMBERED)) {
    const variable = servers ? undefined : given(name);
    const entries = variable?.value.split(';').map((part, at) => `${kind}.${at + 1}=${part.trim()}`);
    if (variable && entries) add(parseEntries(entries, variable, warnings));
  }
  if (extra) add(parseEntries(extra.value.split(/\s+/), extra, warnings));
  return settings;
}
