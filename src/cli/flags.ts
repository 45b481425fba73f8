// What the flags of every command have in common.
import { type Given, single } from '../features/flags/values.js';
import { InputError } from '../text/input-error.js';

export { numberOf, single, singleNumber } from '../features/flags/values.js';

/** Without these, `--rules.x` would be an object and `--no-rules` would be false, where text is expected. */
export const PARSING = {
  'boolean-negation': false,
  'dot-notation': false,
  'parse-positional-numbers': false,
};

/** A heading in `--help`. */
export const CHANGE_GROUP = 'Change of membership, or upgrade:';

/** Every value is taken as text, since yargs would turn a bad number into NaN and an empty one into 0. */
export function valued(describe: string, defaultDescription?: string) {
  return { type: 'string', requiresArg: true, describe, defaultDescription } as const;
}

/** It takes no value, since yargs would read `--json=yes` as false. */
export function toggle(describe: string) {
  return { type: 'boolean', nargs: 0, describe } as const;
}

export const JSON_FLAG = toggle('Print one JSON document');

export const VERBOSE_FLAG = toggle('List the branches of the rules that the search never reached');

export function outFolderFlag(files: string) {
  return valued(`Also write ${files} into this folder`);
}

export function outFileFlag(what: string) {
  return valued(`Write ${what} to this file`);
}

/** One of the words, in any letter case. The first is the default. */
export function singleWord<Word extends string>(flag: string, value: Given, words: readonly Word[]): Word {
  const text = single(flag, value) ?? words[0];
  const word = words.find((known) => known === text.trim().toLowerCase());
  if (word) return word;
  throw new InputError(`--${flag} takes ${words.slice(0, -1).join(', ')} or ${words.at(-1)}, not "${text}"`);
}

/** yargs's complaint as one line. It names an unknown `--next-rules` twice, once as `nextRules`. */
export function usageFault(message: string): string {
  const withoutAlias = (both: string, flag: string, other: string): string =>
    other.toLowerCase() === flag.replaceAll('-', '').toLowerCase() ? flag : both;
  return message.replace(/\s*\n\s*/g, ' ').replace(/(\w+(?:-\w+)+), (\w+)(?![\w-])/g, withoutAlias);
}
