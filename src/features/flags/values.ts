// What is typed after a flag, on a command line or in a sweep's plan.
import { InputError } from '../../text/input-error.js';

/** yargs gives an array for a flag that is repeated. */
export type Given = string | string[] | undefined;

export function single(flag: string, value: Given): string | undefined {
  if (Array.isArray(value) || value?.trim() === '') throw new InputError(`--${flag}: give one value`);
  return value;
}

export function singleNumber(flag: string, value: Given): number | undefined {
  const text = single(flag, value);
  return text === undefined ? undefined : numberOf(flag, text);
}

export function numberOf(flag: string, text: string): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e\d+)?$/i.test(text.trim()))
    throw new InputError(`--${flag}: "${text}" is not a number`);
  return Number(text);
}

const PUNCTUATION = /\s*[,;]\s*/;
const PUNCTUATION_OR_SPACE = /\s*[,;]\s*|\s+/;

/** The items of a flag that may be repeated, or given a list. */
export function listIn(flag: string, given: Given, separator = PUNCTUATION_OR_SPACE): string[] | undefined {
  const items = [given ?? []].flat().flatMap((value) => value.trim().split(separator));
  if (items.includes('')) throw new InputError(`--${flag}: the list has an empty place`);
  return items.length > 0 ? items : undefined;
}

/** The same for a list of files, whose names may have spaces if something else separates them. */
export function pathsIn(flag: string, given: Given): string[] | undefined {
  return listIn(flag, given, PUNCTUATION.test([given].flat().join()) ? PUNCTUATION : PUNCTUATION_OR_SPACE);
}
