import { quoted } from './warning.js';

/** A value that ZooKeeper would not take. Whoever knows the file and line turns it into an `InputError`. */
export class BadValue extends Error {}

/** `String.split`, which drops empty parts at the end. */
export function javaSplit(text: string, separator: string): string[] {
  const parts = text.split(separator);
  return text === '' ? parts : parts.slice(0, parts.findLastIndex((part) => part !== '') + 1);
}

/** `String.trim`, which takes control characters but leaves a no-break space. */
export function javaTrim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text[start] <= ' ') start++;
  while (start < end && text[end - 1] <= ' ') end--;
  return text.slice(start, end);
}

/** `Long.parseLong`, within what a JSON number holds exactly. `what` names the value in a message. */
export function javaInteger(text: string, what: string): number {
  if (!/^[+-]?\d+$/.test(text)) throw new BadValue(`${what} ${quoted(text)} is not a whole number`);
  const value = Number(text);
  if (!Number.isSafeInteger(value))
    throw new BadValue(`${what} ${quoted(text)} is too large: the limit is 2^53 - 1`);
  return value === 0 ? 0 : value;
}
