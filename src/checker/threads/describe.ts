// The parts of a message about a rules file, each on one line.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { inspect } from 'node:util';

/** As it would be written in code. A quorum is shown by its voters. */
export function describeValue(value: unknown): string {
  return inspect(value, { depth: 5, breakLength: Number.POSITIVE_INFINITY, compact: true }).replace(
    /, oracle: \w+, weight: \[Function: weight\], contains: \[Function: contains\]/g,
    '',
  );
}

export function describeThrown(error: unknown): string {
  return error instanceof Error
    ? `${error.name}: ${error.message.split('\n')[0].trim()}`
    : describeValue(error);
}

/** The file, with the line if the error's stack passes through it. jiti keeps lines, but not columns. */
export function placeOf(file: string, error: unknown): string {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const line = /^\d+/.exec(stack.split(`${targetOf(file)}:`)[1] ?? '');
  return line ? `${file}:${line[0]}` : file;
}

/** The path under which a file runs. As in Node, a symbolic link runs as its target, and imports from beside that. */
export function targetOf(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return resolve(file);
  }
}
