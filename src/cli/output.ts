import { fstatSync, writeFileSync } from 'node:fs';
import { fileError } from '../text/files.js';
import { printable } from '../text/printable.js';

export function print(text: string): void {
  const lines = text.endsWith('\n') ? text : `${text}\n`;
  const { stdout } = process;
  try {
    // Node's stream ignores a partial write to a file, so it would not notice that the disk is full.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, lines);
    else stdout.write(lines);
  } catch (error) {
    throw fileError('stdout', 'write', error);
  }
}

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) print(lines.join('\n'));
}

export function jsonText(document: unknown): string {
  // `JSON.stringify` leaves some characters that can control a terminal. Their escapes mean the same in JSON.
  return `${JSON.stringify(document, null, 2).replace(/[^\n -~]+/g, printable)}\n`;
}

/** Prints the document if `--json` was given, and otherwise its text. */
export function printAnswer(json: boolean | undefined, document: object, text: () => string): void {
  print(json ? jsonText(document) : text());
}

/** Returns to the start of a terminal's line, and erases it. */
export const ERASE_LINE = '\r\x1b[K';

/** Writes a line to stderr. On a terminal it replaces the line of progress, if there is one. */
export function tell(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? ERASE_LINE : ''}${line}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${printable(message)}`);
}
