// A command's list of files, in which `-` is stdin.
import type { Argv } from 'yargs';
import { InputError } from '../text/input-error.js';
import { PARSING } from './flags.js';

/** yargs drops a lone `-` from a list, unless it also lets unknown flags into the list. */
export function withFileList(yargs: Argv, describe: string): Argv<{ files: string[] | undefined }> {
  return yargs.positional('files', { type: 'string', array: true, describe }).parserConfiguration({
    ...PARSING,
    'unknown-options-as-args': true,
  });
}

/** With none named, a pipe is read. */
export function fileList(files: readonly string[] = []): readonly string[] {
  const flag = files.find((file) => /^-./.test(file));
  if (flag) throw new InputError(`Unknown argument: ${flag}`);
  return files.length === 0 && !process.stdin.isTTY ? ['-'] : files;
}
