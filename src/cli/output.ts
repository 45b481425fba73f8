import { fstatSync, writeFileSync } from 'node:fs';
import { fileError } from '../text/files.js';
import { printable } from '../text/printable.js';

export function print(text: string): void {
  const lines = text.endsWith('\n') ? text : `${text}\n`;
  const { stdout } = process;
  try {
    // Node's stream for a file takes a short write for a whole one, so a disk that fills would go unnoticed.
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
  // JSON may hold C1 controls and direction marks raw. Their escapes mean the same, and drive no terminal.
  return `${JSON.stringify(document, null, 2).replace(/[^\n -~]+/g, printable)}\n`;
}

export function printJson(document: { readonly format: string; readonly version: number }): void {
  print(jsonText(document));
}

export function warn(message: string): void {
  // On a terminal, a line of progress may be in the way.
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}warning: ${printable(message)}\n`);
}
