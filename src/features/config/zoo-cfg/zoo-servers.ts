import { unquoted } from './read-value.js';
import { parseSettings, type Setting, type Settings } from './settings.js';
import { type Place, quoted, refusal, type Warning, warningAt } from './warning.js';

/** Whether a text is the value of ZOO_SERVERS, with or without the name, rather than a path or a file. */
export function isZooServers(text: string): boolean {
  const start = text.trim().replace(/^["']/, '');
  // A list has a second entry or an id, which tells it from a backup named `zoo.cfg.10:30:00`.
  return /^(ZOO(KEEPER)?_SERVERS=|server\.\d+=|[^\s/=#!:]+:\d+:\d+(:[a-z]+)?(::\d|[\s,;]))/i.test(start);
}

/** The lines that a container's start script would write to `zoo.cfg` for this value. */
export function parseZooServers(text: string, place: Place, warnings: Warning[]): Settings {
  const value = unquoted(unquoted(text).replace(/^ZOO(KEEPER)?_SERVERS=/, ''));
  const entries = /^(server|group|weight)\./i.test(value) ? value.split(/\s+/) : bitnamiEntries(value, place);
  return parseEntries(entries, place, warnings);
}

/** Lines of `zoo.cfg` that all come from one variable. */
export function parseEntries(entries: readonly string[], place: Place, warnings: Warning[]): Settings {
  const settings = new Map<string, Setting>();
  for (const entry of entries) {
    const found: Warning[] = [];
    for (const { key, value } of parseSettings(entry, place.file, found).values()) {
      if (settings.has(key))
        warnings.push(
          warningAt(place, 'duplicate-key', `${quoted(key)} is set twice, and only the last one counts`),
        );
      settings.set(key, { file: place.file, line: place.line, key, value });
    }
    for (const { code, message } of found) warnings.push(warningAt(place, code, message));
    if (found.length === 0 && !entry.includes('='))
      throw refusal(place, `${quoted(entry)} is not of the form server.ID=HOST:PORT:PORT`);
  }
  return settings;
}

/** Bitnami's list numbers its servers from 1, unless each ends in `::ID`. */
function bitnamiEntries(list: string, place: Place): string[] {
  const servers = list.split(/[\s,;]+/).filter((server) => server !== '');
  if (servers.length === 0) throw refusal(place, 'ZOO_SERVERS is empty');
  const ids = servers.map((server) => /::(\d+)$/.exec(server)?.[1]);
  if (ids.includes(undefined) && ids.some((id) => id !== undefined))
    throw refusal(place, 'either every server in the list ends in ::ID, or none does');
  return servers.map((server, index) => `server.${ids[index] ?? index + 1}=${server.replace(/::\d+$/, '')}`);
}
