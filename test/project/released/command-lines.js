import { readFileSync } from 'node:fs';

/** The words of each line of a file, comments aside. */
export function commandLines(file) {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => line.trim().split(' '));
}
