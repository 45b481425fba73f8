// Clients that a server turns away.
import { epochOf, zxidToHex } from '../../../../spec/server/zxid.js';
import { lastsToEnd, ofKind, type ServerLog } from '../read/entry.js';
import { type Attempt, nameOf, turningAway } from '../story/attempts.js';
import type { Finding } from '../story/report.js';
import { finding, ongoingAt } from './finding.js';

/** Every election turns clients away, so that is a finding only at the end of a log. */
export function findNotServing(last: Attempt): Finding[] {
  const entry = turningAway(last);
  const message = `${nameOf(last.server)} is not serving: it turns clients away`;
  return entry ? [finding('not-serving', ongoingAt(last.server, entry), message)] : [];
}

export function findConnectionLimits(server: ServerLog): Finding[] {
  return ofKind(server.entries, 'connection-limit').map((entry) => {
    const message = `${nameOf(server)} turns clients away: they have reached ${entry.setting}, ${entry.value}`;
    return finding('connection-limit', { server, entry, ongoing: lastsToEnd(entry, server) }, message);
  });
}

export function findClientsAhead({ server }: Attempt): Finding[] {
  const epochsAhead = ({ seen, held }: { seen: bigint; held: bigint }): number =>
    epochOf(seen) - epochOf(held);
  const refusals = ofKind(server.entries, 'client-ahead').sort((a, b) => epochsAhead(b) - epochsAhead(a));
  return refusals.map((entry) => {
    const { seen, held } = entry;
    const what =
      epochsAhead(entry) > 0
        ? `a later epoch (${epochOf(seen)}) than ${nameOf(server)} holds (${epochOf(held)})`
        : `a later zxid than ${nameOf(server)} holds`;
    const message = `a client has seen ${what}, and is turned away: ${zxidToHex(seen)} against ${zxidToHex(held)}`;
    return finding('client-ahead', { server, entry, ongoing: lastsToEnd(entry, server) }, message);
  });
}
