import type { ServerId } from '../../../../spec/server/ensemble.js';
import { type Entry, placeOf, type ServerLog } from '../read/entry.js';
import { withoutNumbers } from '../read/entry-list.js';
import { type FindingKind, KINDS, type Remedy } from '../story/finding-kinds.js';
import type { Finding } from '../story/report.js';

const ORDER = Object.keys(KINDS);

export interface Evidence {
  readonly server: ServerLog;
  readonly entry: Entry;
  readonly ongoing: boolean;
}

export function ongoingAt(server: ServerLog, entry: Entry): Evidence {
  return { server, entry, ongoing: true };
}

export function finding(
  kind: FindingKind,
  { server, entry, ongoing }: Evidence,
  message: string,
  peers: readonly ServerId[] = [],
): Finding {
  const { advice, issue }: Remedy = KINDS[kind];
  const known = issue ? `ZOOKEEPER-${issue}` : null;
  const { exception } = entry;
  return {
    kind,
    server: server.id,
    peers,
    ...placeOf(entry),
    message,
    exception,
    advice,
    issue: known,
    ongoing,
  };
}

/** One of each, at its first line, or at its first that still holds. */
export function distinctFindings(findings: readonly Finding[]): Finding[] {
  const distinct = new Map<string, Finding>();
  for (const one of findings) {
    const key = keyOf(one);
    if (!distinct.has(key) || (one.ongoing && !distinct.get(key)?.ongoing)) distinct.set(key, one);
  }
  return [...distinct.values()].sort(
    (a, b) => Number(b.ongoing) - Number(a.ongoing) || ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  );
}

function keyOf({ kind, server, file, peers, message }: Finding): string {
  // All the learners of a silent leader say the same.
  if (kind === 'leader-silent' && peers.length > 0) return `${kind} ${peers}`;
  const quote = kind === 'cannot-boot' || kind === 'fatal-error' ? withoutNumbers(message) : '';
  return `${kind} ${server ?? file} ${peers} ${quote}`;
}
