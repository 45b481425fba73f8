// How each server is set up. No setting changes what it decides, only when its timers fire and its log is flushed.
import { join } from 'node:path';
import type { Ensemble, ServerId } from '../../../../spec/server/ensemble.js';
import { HOST, memberSettings, type PeerPorts } from '../../java/member-settings.js';

export interface OwnPorts extends PeerPorts {
  readonly client: number;
}

export const PROPERTIES = [
  'zookeeper.jmx.log4j.disable=true',
  // Each write is flushed by itself, so that a step can log one write and not the next.
  'zookeeper.maxBatchSize=1',
  // The pause between resends doubles with each timeout, and a trace may have many.
  'zookeeper.fastleader.maxNotificationInterval=800',
];

/** An empty data folder then means zxid -1, and not 0. */
export const NO_DATA_PROPERTY = 'zookeeper.db.autocreate=false';

/** In each server's own folder. */
export const ORACLE_FILE = 'oracle';

export function zooCfg(
  id: ServerId,
  ensemble: Ensemble,
  dataDir: string,
  clientPort: number,
  portsOf: (id: ServerId) => PeerPorts,
  hasGlobalSessions = false,
): string {
  return [
    // No timer of the handshake may fire between two steps, and a leader tests its quorum at every tick.
    'tickTime=1000000',
    'initLimit=5',
    // When the servers are let go, their ticks become short, but a sitting leader sends no ping until its next one.
    'syncLimit=100',
    // Opening a global session takes a zxid, but only such a session can move or have ephemeral nodes.
    `localSessionsEnabled=${!hasGlobalSessions}`,
    'standaloneEnabled=false',
    'admin.enableServer=false',
    'preAllocSize=16',
    `dataDir=${escaped(dataDir)}`,
    `clientPortAddress=${HOST}`,
    `clientPort=${clientPort}`,
    `peerType=${ensemble.observers.includes(id) ? 'observer' : 'participant'}`,
    ...memberSettings(ensemble, portsOf, escaped(join(dataDir, ORACLE_FILE))),
    '',
  ].join('\n');
}

/** `Properties.load` reads Latin-1, and gives a meaning to backslashes. */
function escaped(text: string): string {
  return text.replace(/[^\w/.-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
