import { stat } from 'node:fs/promises';
import { MEBIBYTE, readBytes } from '../../../text/files.js';
import { refusal } from './warning.js';

export function sourceName(path: string): string {
  return path === '-' ? 'stdin' : path;
}

/**
 * Unlike `readText`, this keeps a byte order mark, as ZooKeeper does. ZooKeeper reads Latin-1, but all of
 * the syntax is ASCII, so UTF-8 gives the same keys and better messages.
 */
export async function readConfigText(path: string): Promise<string> {
  const text = (await readBytes(path, MEBIBYTE)).toString('utf8');
  if (!text.includes('\0')) return text;
  throw refusal({ file: sourceName(path) }, 'binary, or saved as UTF-16, which ZooKeeper cannot read either');
}

/** Those of the paths that are plain files, each spelt so that it cannot be taken for stdin. */
export async function existingFiles(paths: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  for (const path of new Set(paths)) {
    const status = await stat(path).catch(() => undefined);
    if (status?.isFile()) found.push(path === '-' ? './-' : path);
  }
  return found;
}
