import { type Entry, lastsToEnd, ofKind } from '../read/entry.js';
import type { Attempt } from './attempts.js';

export interface FatalError {
  /** The line that has the exception, if one has. */
  readonly entry: Entry<'fatal' | 'error'>;
  /** The root exception, or else the message. */
  readonly quote: string;
  /** The server never got as far as an election. */
  readonly isAtBoot: boolean;
}

/** `Exiting JVM` has no exception of its own, and follows the error that led to it within this time. */
const EXIT_WITHIN_MS = 5000;

/** A leader whose zxids run out steps down on purpose, and logs that as an unrecoverable error. */
function fatalLinesOf({ entries }: Attempt): Entry<'fatal'>[] {
  return ofKind(entries, 'fatal').filter(({ exception }) => !exception?.includes('XidRolloverException'));
}

/** One failure logs several fatal lines as it unwinds, and the first exception among them is the cause. */
export function fatalErrorOf(attempt: Attempt): FatalError | null {
  const { entries, start, booted } = attempt;
  const fatals = fatalLinesOf(attempt);
  const [first] = fatals;
  if (!first) return null;
  const earlier = ofKind(entries.slice(0, entries.indexOf(first)), 'error').filter(
    ({ exception, lastTime }) =>
      exception && (first.time?.ms ?? Infinity) - (lastTime?.ms ?? 0) < EXIT_WITHIN_MS,
  );
  const entry =
    fatals.find(({ exception }) => exception) ??
    (first.text.includes('JVM') ? earlier.at(-1) : null) ??
    first;
  const isAtBoot = !start && (booted || fatals.some(({ during }) => during === 'boot' || during === 'load'));
  return { entry, quote: entry.exception ?? entry.text, isAtBoot };
}

/** Its log ends with a fatal error. A restart is a new attempt, unless the lines that show it are missing. */
export function endsInFailure(attempt: Attempt): boolean {
  const { entries, server } = attempt;
  const fatal = fatalLinesOf(attempt).at(-1);
  if (!fatal || lastsToEnd(fatal, server)) return !!fatal;
  const signsOfLife = ofKind(entries.slice(entries.indexOf(fatal)), 'vote', 'learner', 'synced', 'gap');
  return !server.lacksInfo && fatal.during !== 'any-program' && signsOfLife.length === 0;
}
