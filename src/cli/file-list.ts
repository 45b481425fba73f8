// The files that a command reads, among which `-` is stdin.
import type { Argv } from 'yargs';
import { InputError } from '../text/input-error.js';
import { PARSING } from './flags.js';

/** Without `nargs`, yargs turns a lone `-` into an empty string. */
export function withFile<Name extends string>(yargs: Argv, name: Name, what: string) {
  const describe = `${what}, or - for stdin`;
  return yargs.positional(name, { type: 'string', demandOption: true, describe }).nargs(name, 1);
}

/** yargs drops a lone `-` from a list, unless it also lets unknown flags into the list. */
export function withFileList(yargs: Argv, describe: string): Argv<{ files: string[] | undefined }> {
  return yargs.positional('files', { type: 'string', array: true, describe }).parserConfiguration({
    ...PARSING,
    'unknown-options-as-args': true,
  });
}

/** The files that were named, or stdin if there are none and it is not a terminal. */
export function fileList(files: readonly string[] = []): readonly string[] {
  const flag = files.find((file) => /^-./.test(file));
  if (flag) throw new InputError(`Unknown argument: ${flag}`);
  return files.length === 0 && !process.stdin.isTTY ? ['-'] : files;
}
