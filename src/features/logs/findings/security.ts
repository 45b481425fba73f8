// TLS and SASL between servers. A client's failed handshake is logged in other words, and is not read.
import { type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import { named } from '../../../text/wording.js';
import { type Entry, lastsToEnd, ofKind, type ServerLog } from '../read/entry.js';
import { nameOf } from '../story/attempts.js';
import type { Finding } from '../story/report.js';
import { finding } from './finding.js';

const LINKS = [
  'unreachable',
  'handshake-failed',
  'disconnected',
  'leader-unreachable',
  'lost-leader',
  'lost-learner',
  'cannot-listen',
] as const;

const WHAT = { tls: 'TLS', sasl: 'SASL authentication' } as const;

export function isSecurityFailure({ cause }: Entry): boolean {
  return cause === 'tls' || cause === 'sasl';
}

/** A port with TLS refuses a health probe in the same words as a server that lacks `sslQuorum`. */
const MAY_BE_A_PROBE = /Blocked insecure connection/;

/** `isAnyWaiting`: some server's log ends with no leader. */
export function findSecurityTrouble(server: ServerLog, isAnyWaiting: boolean): Finding[] {
  const failures = failuresOf(server).filter(
    ({ entry }) => isAnyWaiting || !MAY_BE_A_PROBE.test(entry.exception ?? ''),
  );
  return (['tls', 'sasl'] as const).flatMap((cause) => {
    const all = failures.filter(({ entry }) => entry.cause === cause);
    const ongoing = all.some((failure) => failure.ongoing);
    const shown = all.filter((failure) => failure.ongoing === ongoing);
    if (shown.length === 0) return [];
    const peers = sortIds(new Set(shown.flatMap(({ peer }) => peer ?? [])));
    // What it says of a server that it dialled is the more telling, because it names that server.
    const { entry } = shown.find(({ peer }) => peer !== null) ?? shown[0];
    const whom =
      peers.length > 0 ? `to ${named('server', peers)}` : 'with a server that its log does not name';
    const message = `${nameOf(server)} cannot set up ${WHAT[cause]} ${whom}: ${entry.exception}`;
    return finding(`${cause}-failed`, { server, entry, ongoing }, message, peers);
  });
}

/** A failure is over once that server's vote has come through, or for one with no name, once a learner has. */
function failuresOf(server: ServerLog): { entry: Entry; peer: ServerId | null; ongoing: boolean }[] {
  const failures = [];
  const heardLater = new Set<ServerId>();
  let joinedLater = false;
  for (const entry of server.entries.toReversed()) {
    if (entry.kind === 'vote') heardLater.add(entry.vote.from);
    joinedLater ||= ofKind([entry], 'learner', 'syncing').length > 0;
    if (!isSecurityFailure(entry) || ofKind([entry], ...LINKS).length === 0) continue;
    const peer = 'peer' in entry ? entry.peer : null;
    const isOver =
      peer === null
        ? joinedLater || !lastsToEnd(entry, server)
        : heardLater.has(peer) || (server.lacksInfo && !lastsToEnd(entry, server));
    failures.push({ entry, peer, ongoing: !isOver });
  }
  return failures.reverse();
}
