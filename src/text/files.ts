import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from './input-error.js';

export const MEBIBYTE = 2 ** 20;

/** Reads a user's file, or stdin for `-`, and gives up as soon as it passes the limit. */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxBytes)
        throw new InputError(`${path}: larger than the limit of ${maxBytes / MEBIBYTE} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileError(path, 'read', error);
  }
  return Buffer.concat(chunks);
}

/** UTF-8, without its byte order mark. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const text = new TextDecoder().decode(await readBytes(path, maxBytes));
  if (text.includes('\0')) throw new InputError(`${path}: not UTF-8 text (it is binary, or saved as UTF-16)`);
  return text;
}

/** The file appears whole or not at all. A link is followed, and a pipe or a device is written to, never replaced. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) return await writeFile(path, text);
    await makeFolders(dirname(target));
    await writeFile(draft, text, { mode: existing?.mode });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileError(path, 'write', error);
  }
}

export async function makeFolder(path: string): Promise<void> {
  await makeFolders(path).catch((error) => {
    throw fileError(path, 'create', error);
  });
}

/** Node's own `recursive` tries for ever where the system says that a parent is missing and it is not, as in /proc. */
async function makeFolders(path: string): Promise<void> {
  if (await isFolder(path)) return;
  if (dirname(path) !== path) await makeFolders(dirname(path));
  await mkdir(path).catch(async (error) => {
    if (!(await isFolder(path))) throw error;
  });
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Refuses now a path that `writeWhole` would refuse later, and leaves nothing behind. */
export async function requireWritable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError(`${path}: cannot write it: it is a folder`);
  if (existing && !existing.isFile()) return;
  let folder = dirname(await realpath(path).catch(() => path));
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  await requireRoomIn(folder, path);
}

/** Only a real write tells: permissions say nothing of a full disk. `name` is the path that the user gave. */
export async function requireRoomIn(folder: string, name: string): Promise<void> {
  const trial = join(folder, `${randomUUID()}.tmp`);
  try {
    await writeFile(trial, '\n');
  } catch (error) {
    throw fileError(name, 'write', error);
  } finally {
    await rm(trial, { force: true }).catch(() => undefined);
  }
}

/** Turns a system error into one line for the user, and leaves any other error alone. */
export function fileError(path: string, verb: string, error: unknown): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new InputError(`${path}: cannot ${verb} it: ${cause}`) : error;
}
