import type { ServerId } from '../../../../spec/server/ensemble.js';
import { javaInteger } from './java-text.js';
import { atSetting, readValue } from './read-value.js';
import { parseServerValue, type ServerLine } from './server-line.js';
import { idText, type Settings } from './settings.js';
import { type Place, refusal, type Warning, warningAt } from './warning.js';

/** A server, and where it is listed. */
export interface Member extends ServerLine, Place {}

/** The `server.N` lines, in id order. */
export function parseMembers(settings: Settings, warnings: Warning[]): Member[] {
  const members = new Map<ServerId, Member>();
  for (const setting of settings.values()) {
    if (!setting.key.startsWith('server.')) continue;
    const id = atSetting(setting, () => javaInteger(idText(setting.key), 'the id'));
    const server = readValue(setting, (value) => parseServerValue(id, value), warnings);
    const twin = members.get(id);
    if (twin) {
      const clash = `${setting.key} and line ${twin.line} both name server ${id}`;
      if (twin.role !== server.role) throw refusal(setting, `${clash}, with different roles`);
      warnings.push(warningAt(setting, 'duplicate-key', `${clash}, and ZooKeeper may take either`));
    }
    members.set(id, { ...server, file: setting.file, line: setting.line });
  }
  const sorted = [...members.values()].sort((a, b) => a.id - b.id);
  warnings.push(...featureWarnings(sorted, settings));
  return sorted;
}

/** Forms that a stock 3.9 refuses, each at its first use. */
function featureWarnings(members: readonly Member[], settings: Settings): Warning[] {
  const warnings: Warning[] = [];
  const multiple = members.find(({ addresses }) => addresses.length > 1);
  if (multiple) {
    const inFile = settings.has('multiAddress.enabled') ? '; setting it in this file is not enough' : '';
    const message =
      `server ${multiple.id} has several addresses, which ZooKeeper refuses unless its JVM runs with ` +
      `-Dzookeeper.multiAddress.enabled=true${inFile}`;
    warnings.push(warningAt(multiple, 'multi-address', message));
  }
  const secure = members.find(({ secureClientPort }) => secureClientPort !== undefined);
  if (secure) {
    const message = `server ${secure.id} has a secure client port after a second ";", which ZooKeeper refuses up to 3.9`;
    warnings.push(warningAt(secure, 'secure-port', message));
  }
  return warnings;
}

export function idsWithRole(members: readonly Member[], role: Member['role']): ServerId[] {
  return members.filter((member) => member.role === role).map(({ id }) => id);
}
