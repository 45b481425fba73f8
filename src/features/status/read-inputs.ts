// Turns what the user names into all that is known of each server.
import { realpath, stat } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { MEBIBYTE, readText } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { sourceName } from '../config/zoo-cfg/read-config-text.js';
import { type AnswerFile, groupAnswers, serverKey } from './answers/group-answers.js';
import { type KnownServer, MAX_KNOWN_SERVERS } from './answers/known-server.js';
import { parseAnswers } from './answers/parse-answers.js';
import { type Folder, inspectFolder, isLogFolder } from './disk/inspect-folder.js';

const MAX_FILE_MIB = 16;

export async function readPaths(
  paths: readonly string[],
): Promise<{ answered: KnownServer[]; folders: KnownServer[] }> {
  const files: AnswerFile[] = [];
  const folders: string[] = [];
  const seen = new Set<string>();
  for (const path of paths) {
    const real = await realpath(path).catch(() => path);
    if (seen.has(real))
      throw new InputError(`${sourceName(path)} is given twice, and would count as two servers`);
    seen.add(real);
    if (path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory()) folders.push(path);
    else files.push(await readAnswers(path));
  }
  if (files.length === paths.length && files.length > 0 && files.every(({ answers }) => answers.length === 0))
    throw new InputError(`${files[0].file}: empty; give the answer to srvr, stat or mntr`);
  return { answered: groupAnswers(files), folders: readFolders(folders) };
}

/** An empty file is what `nc` leaves when a server is down. */
async function readAnswers(path: string): Promise<AnswerFile> {
  const file = sourceName(path);
  const text = await readText(path, MAX_FILE_MIB * MEBIBYTE);
  // What is pasted from a terminal has colours, and from a web page no-break spaces.
  const answers = parseAnswers(stripVTControlCharacters(text).replaceAll('\u00a0', ' '), file);
  if (text.trim() === '' || answers.some(({ facts }) => facts.mode ?? facts.id !== undefined))
    return { file, answers };
  throw new InputError(`${file}: no answer to srvr, stat or mntr is in it`);
}

/** A `dataLogDir` belongs to the `dataDir` before it, unless that has logs of its own. */
function readFolders(paths: readonly string[]): KnownServer[] {
  const found: KnownServer[] = [];
  for (const path of paths) {
    const owner = found.at(-1)?.folder?.hasLogs === false && isLogFolder(path) ? found.pop() : undefined;
    const name = owner?.name ?? path;
    const folder = inspectFolder(name, path);
    found.push({ name, id: folder.id, folder });
  }
  return found;
}

export function withIds(
  servers: readonly KnownServer[],
  myIds: readonly ServerId[] | undefined,
): KnownServer[] {
  if (!myIds) return [...servers];
  if (myIds.length !== servers.length)
    throw new InputError(
      `--myid: give one id for each server that was asked (${servers.length}), not ${myIds.length}`,
    );
  return servers.map((server, at) => {
    if ((server.id ?? myIds[at]) === myIds[at]) return { ...server, id: myIds[at] };
    throw new InputError(`--myid: ${server.name} says that it is server ${server.id}, not ${myIds[at]}`);
  });
}

/** A data directory joins the answer that has its id or, failing that, its name. */
export function withFolders(
  answered: readonly KnownServer[],
  folders: readonly KnownServer[],
): KnownServer[] {
  const servers = [...answered];
  for (const { name, id, folder } of folders) {
    const at = servers.findIndex(
      (server) =>
        !server.folder &&
        (server.id !== undefined && id !== undefined
          ? server.id === id
          : serverKey(server.name) === serverKey(name)),
    );
    if (at < 0) servers.push({ name, id, folder });
    else servers[at] = { ...servers[at], id: servers[at].id ?? id, folder: folderOf(servers[at], folder) };
  }
  requireFew(servers.length);
  return servers;
}

/** 3.4 takes no snapshot until it has logged many writes, and starts without one. */
function folderOf({ release }: KnownServer, folder?: Folder): Folder | undefined {
  if (!folder || !release?.startsWith('3.4.')) return folder;
  return { ...folder, faults: folder.faults.filter(({ code }) => code !== 'no-snapshot') };
}

export function requireFew(count: number): void {
  if (count > MAX_KNOWN_SERVERS)
    throw new InputError(`${count} servers are past the limit of ${MAX_KNOWN_SERVERS}`);
}
