// Where `--out` leads.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, writeWhole } from '../inputs/files.js';
import { InputError } from '../text/input-error.js';
import { single } from './flags.js';
import { jsonText, warn } from './output.js';

const found = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

/** The file that `--out` names, which must be none of those that the command reads. */
export async function outFile(
  flag: string | undefined,
  inputs: readonly (string | undefined)[],
): Promise<string | undefined> {
  const path = single('out', flag);
  const target = path === undefined ? undefined : await found(path);
  if (!target?.isFile()) return path;
  for (const input of inputs) {
    const source = input === undefined ? undefined : await found(input);
    if (source?.dev === target.dev && source.ino === target.ino)
      throw new InputError(`--out: ${path} is an input of this command, and would be lost`);
  }
  return path;
}

/** Makes the folder at once: one that cannot be made should not cost the user a long search. */
export async function outFolder(flag: string | undefined): Promise<string | undefined> {
  const path = single('out', flag);
  if (path) await makeFolder(path);
  return path;
}

/** Where this run has no document, an earlier run's file is kept, since it may be wanted for `replay`. */
export async function writeDocuments(
  folder: string,
  documents: readonly (readonly [name: string, document: object | null | undefined])[],
): Promise<void> {
  for (const [name, document] of documents) {
    const path = join(folder, `${name}.json`);
    if (document) await writeWhole(path, jsonText(document));
    else if (await found(path)) warn(`${path} is from an earlier run; this one has no such trace`);
  }
}
