import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../text/input-error.js';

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
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, text, { mode: existing?.mode });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileError(path, 'write', error);
  }
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => {
    throw fileError(path, 'create', error);
  });
}

/** Turns a system error into one line for the user, and leaves any other error alone. */
export function fileError(path: string, verb: string, error: unknown): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new InputError(`${path}: cannot ${verb} it: ${cause}`) : error;
}
