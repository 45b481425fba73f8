import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { fileError } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';

export interface Source {
  /** `-` for stdin. */
  readonly path: string;
  readonly name: string;
  /** From `ID=FILE`. */
  readonly id: ServerId | null;
}

/** One argument: a file, or the files of a folder. */
export interface SourceGroup {
  readonly name: string;
  readonly isFolder: boolean;
  readonly files: readonly Source[];
}

/** Hidden files, and ZooKeeper's snapshots and transaction logs, which are large and binary. */
const SKIPPED = /^\.|^version-2$/;

export async function findSources(args: readonly string[]): Promise<SourceGroup[]> {
  if (args.length === 0) throw new InputError('name a log file or a folder of them, or - for stdin');
  const groups: SourceGroup[] = [];
  const seen = new Set<string>();
  for (const arg of args) {
    const group = await findGroup(arg);
    const files = group.files.filter(({ path }) => !seen.has(resolve(path)));
    for (const { path } of files) seen.add(resolve(path));
    if (files.length > 0 || group.files.length === 0) groups.push({ ...group, files });
  }
  return groups;
}

async function findGroup(arg: string): Promise<SourceGroup> {
  const [, digits, path = arg] = /^(\d+)=(.+)$/s.exec(arg) ?? [];
  if (path === '') throw new InputError('an empty argument is not a path');
  const id = digits === undefined ? null : Number(digits);
  if (id !== null && !Number.isSafeInteger(id))
    throw new InputError(`${arg}: a server id must be below 2^53`);
  if (path === '-') return { name: 'stdin', isFolder: false, files: [{ path, name: 'stdin', id }] };
  try {
    const isFolder = (await stat(path)).isDirectory();
    const paths = isFolder ? await filesIn(path) : [path];
    return { name: path, isFolder, files: paths.map((file) => ({ path: file, name: file, id })) };
  } catch (error) {
    throw fileError((error as NodeJS.ErrnoException).path ?? path, 'read', error);
  }
}

/** A link to a file is followed, as in Kubernetes' log folder. A link to a folder could loop, and is not. */
async function filesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  const children = await readdir(folder, { withFileTypes: true });
  for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, child.name);
    if (SKIPPED.test(child.name)) continue;
    if (child.isDirectory()) files.push(...(await filesIn(path)));
    else if ((await stat(path).catch(() => null))?.isFile()) files.push(path);
  }
  return files;
}

/** The name that a file had before it was rotated, and how many rotations ago that was. */
export function rotationOf(name: string): { readonly original: string; readonly age: number } {
  const bare = name.replace(/\.gz$/, '');
  const numbered = /^(.*\.(?:log|out))\.(\d{1,4})$/.exec(bare);
  if (numbered) return { original: numbered[1], age: Number(numbered[2]) };
  const original = bare.replace(/[._-]\d{4}-?\d\d-?\d\d(?:[._-]\d{1,6})?(?=(?:\.log)?$)/, '');
  return { original, age: original === bare ? 0 : 0.5 };
}
