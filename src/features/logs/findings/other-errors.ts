// The lines at level ERROR that no finding accounts for.
import { type Entry, later, ofKind, placeOf, type ServerLog } from '../read/entry.js';
import { errorKey } from '../read/entry-list.js';
import type { Finding, LoggedError } from '../story/report.js';

/** One of each kind for each server, at its first line, with the kind that was logged last at the end. */
export function otherErrors(server: ServerLog, findings: readonly Finding[]): LoggedError[] {
  const own = findings.filter(({ file }) => server.files.includes(file));
  const places = new Set(own.map(({ file, line }) => `${line} ${file}`));
  const kinds = new Map<
    string,
    { first: Entry<'error'>; count: number; last: Entry['time']; isTold: boolean }
  >();
  for (const entry of ofKind(server.entries, 'error')) {
    const key = errorKey(entry);
    const { first = entry, count = 0, last = null, isTold = false } = kinds.get(key) ?? {};
    kinds.delete(key);
    kinds.set(key, {
      first,
      count: count + entry.count,
      last: later(last, entry.lastTime),
      isTold: isTold || places.has(`${entry.line} ${entry.file}`),
    });
  }
  return [...kinds.values()]
    .filter(({ isTold }) => !isTold)
    .map(({ first, count, last }) => ({
      server: server.id,
      ...placeOf(first),
      message: first.text,
      exception: first.exception,
      count,
      lastTime: last?.stamp ?? null,
    }));
}
