// Checking the path that `--out` names, and writing to it.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, requireRoomIn, requireWritable, writeWhole } from '../text/files.js';
import { InputError } from '../text/input-error.js';
import { fail } from './exit.js';
import { single } from './flags.js';
import { jsonText, warn } from './output.js';

const found = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

/** The file that `--out` names, which must be writable, and none of those that the command reads. */
export async function outFile(
  flag: string | undefined,
  inputs: readonly (string | undefined)[],
): Promise<string | undefined> {
  const path = single('out', flag);
  if (path === undefined) return undefined;
  await requireWritable(path);
  const target = await found(path);
  if (!target?.isFile()) return path;
  for (const input of inputs) {
    const source = input === undefined ? undefined : await found(input);
    if (source?.dev === target.dev && source.ino === target.ino)
      throw new InputError(`--out: ${path} is an input of this command, and would be lost`);
  }
  return path;
}

/** Makes the folder at once: one that cannot be written should not cost the user a long search. */
export async function outFolder(flag: string | undefined): Promise<string | undefined> {
  const path = single('out', flag);
  if (path === undefined) return undefined;
  await makeFolder(path);
  await requireRoomIn(path, path);
  return path;
}

/** A failure decides the exit code but is not thrown, so that the command still prints its answer. */
export async function save(path: string, text: string): Promise<boolean> {
  try {
    await writeWhole(path, text);
    return true;
  } catch (error) {
    fail(error);
    return false;
  }
}

/**
 * Returns the folder if every document was written to it. For a document that this run lacks, the file of an
 * earlier run is kept with a warning, since the user may still want to replay it.
 */
export async function writeDocuments(
  folder: string | undefined,
  documents: readonly (readonly [name: string, document: object | null | undefined])[],
): Promise<string | undefined> {
  if (folder === undefined) return undefined;
  for (const [name, document] of documents) {
    const path = join(folder, `${name}.json`);
    if (document && !(await save(path, jsonText(document)))) return undefined;
    if (!document && (await found(path))) warn(`${path} is from an earlier run; this one has no such trace`);
  }
  return folder;
}
