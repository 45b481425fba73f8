// A search remembers what a rule answered, so a rule that is not a pure function could give a false "holds".
import { isDeepStrictEqual } from 'node:util';
import { freeze } from 'immer';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { describeThrown, describeValue, placeOf } from '../../checker/threads/describe.js';
import { calling } from '../../checker/threads/user-code.js';
import { InputError } from '../../text/input-error.js';
import type { Answer } from './answers.js';

/** Each of a function's first calls is audited, and then one in `AUDIT_INTERVAL`. */
const AUDITED_CALLS = 256;
const AUDIT_INTERVAL = 61;

/** Stops a rule that calls itself while there is still stack to write the message with. */
const MAX_NESTING = 100;
let nesting = 0;

/** How V8 and immer refuse a write to something frozen. */
const REFUSED_WRITE = /read only property|not extensible|Cannot delete property|^\[Immer\]/;
const MUTATED = 'tried to change its arguments';

/** True during a repeated call. The guarded rules that it calls have just been checked on the same input. */
let repeating = false;

interface UserFunction {
  readonly file: string;
  /** A rule's name, or a part of a property. */
  readonly name: string;
  readonly answer: Answer;
}

/**
 * Every call is made twice, on frozen arguments. An audit also asks an earlier question again, on a copy.
 * That shows an answer that changes with time or depends on identity, and a write that failed silently.
 */
export function guard<Args extends unknown[], Result>(
  origin: UserFunction,
  run: (...args: Args) => Result,
): (...args: Args) => Result {
  const audited: { args: Args; answer: Result }[] = [];
  let calls = 0;

  const askAgain = (args: Args, before: Result): void => {
    repeating = true;
    try {
      const now = ask(origin, run, args);
      if (sameValue(before, now)) return;
      throw fault(origin, `answered ${describeValue(before)} and then ${describeValue(now)}`, args);
    } finally {
      repeating = false;
    }
  };

  const checked = (given: Args): Result => {
    const args = given.map(frozen) as Args;
    const answer = ask(origin, run, args);
    if (repeating) return answer;
    askAgain(args, answer);
    if (calls < AUDITED_CALLS) audited.push({ args, answer: copyOf(answer) });
    if (calls < AUDITED_CALLS || calls % AUDIT_INTERVAL === 0) {
      for (const earlier of [{ args, answer }, audited[(calls >> 1) % audited.length]]) {
        const copy = copyOf(earlier.args);
        askAgain(copy, earlier.answer);
        if (!isDeepStrictEqual(copy, earlier.args)) throw fault(origin, MUTATED, earlier.args);
      }
    }
    calls += 1;
    return answer;
  };
  const what = `${origin.file}: ${origin.name}`;
  return (...given) => calling(what, () => checked(given));
}

/** A tally, or a value from another of the user's rules, is copied first, since its owner may still change it. */
function frozen(arg: unknown): unknown {
  if (Object.isFrozen(arg)) return arg;
  if (nesting > 0) return freeze(copyOf(arg), true);
  return freeze(arg instanceof Map ? new Map(arg) : arg, true);
}

function ask<Args extends unknown[], Result>(
  origin: UserFunction,
  run: (...args: Args) => Result,
  args: Args,
): Result {
  if (nesting === MAX_NESTING)
    throw fault(origin, 'calls itself without end (the rule below is in base)', args);
  let answer: unknown;
  nesting += 1;
  try {
    answer = run(...args);
  } catch (error) {
    // Another rule, which this one called, has already been blamed.
    if (error instanceof InputError) throw error;
    const mutated = error instanceof Error && REFUSED_WRITE.test(error.message);
    throw fault(origin, mutated ? MUTATED : `threw ${describeThrown(error)}`, args, error);
  } finally {
    nesting -= 1;
  }
  const { expected, schema } = origin.answer;
  const parsed = schema.safeParse(answer);
  if (parsed.success) return parsed.data as Result;
  if (answer instanceof Promise) {
    answer.catch(() => undefined);
    throw fault(origin, 'returned a promise, but may not be async', args);
  }
  const [{ path, message }] = parsed.error.issues;
  const detail = path.length > 0 ? ` (${path.join('.')}: ${message.replace('Invalid input: ', '')})` : '';
  throw fault(origin, `returned ${describeValue(answer)} and not ${expected}${detail}`, args);
}

function fault(
  { file, name }: UserFunction,
  did: string,
  args: readonly unknown[],
  error?: unknown,
): InputError {
  const input = args.map(describeValue).join(', ');
  return new InputError(`${placeOf(file, error)}: ${name} ${did}, given (${input})`);
}

/** Deep and unfrozen, and no object is in it twice. `structuredClone` would refuse a quorum's functions. */
function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (value instanceof Map) return new Map(copyOf([...value])) as T;
  return Object.fromEntries(copyOf(Object.entries(value))) as T;
}
