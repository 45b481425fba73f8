// Trouble in reaching other servers. Every healthy start and failover logs some, so it is a finding only
// where a server was left waiting.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { includesQuorum, type Quorum } from '../../../../spec/server/quorum.js';
import { named } from '../../../text/wording.js';
import { type Entry, ofKind } from '../read/entry.js';
import { type Attempt, beforeDecision, has, served } from '../story/attempts.js';
import { isPending } from '../story/ending.js';
import { isUnseen } from '../story/membership.js';
import type { Finding } from '../story/report.js';
import { type Episode, servedAt } from '../story/terms.js';
import { type Evidence, finding, nameOf, ongoingAt } from './finding.js';

/** An election that has ended was an outage if it took this long: more than a default initLimit. */
const LONG_WAIT_MS = 30_000;

type Contact = Entry<'vote' | 'unreachable' | 'dropped' | 'disconnected'>;

export function findInWait(episode: Episode, quorum: Quorum): Finding[] {
  const { attempts, last } = episode;
  const ongoing = !served(last) && !isPending(episode);
  const waited =
    ((servedAt(last) ?? last.decision)?.time?.ms ?? 0) - (attempts[0].start?.time?.ms ?? Infinity);
  if (!ongoing && waited < LONG_WAIT_MS) return [];
  const see = (entry: Entry): Evidence => ({ server: last.server, entry, ongoing });

  const failed = attempts.findLast((attempt) => attempt.decision && !served(attempt));
  const unreached = failed && has(failed, 'lost-leader') && !has(failed, 'syncing', 'epoch-refused');
  const findings = (unreached ? ofKind(failed.entries, 'leader-unreachable').slice(-1) : []).map((entry) =>
    cannotConnect(see(entry), 'its leader', entry.address, []),
  );

  const stuck = attempts.findLast((attempt) => (ongoing ? isLooking(attempt) : has(attempt, 'timeout')));
  if (!stuck) return findings;
  const entries = ongoing ? beforeDecision(stuck) : untilLastTimeout(stuck);
  const contacts = lastContacts(entries);
  const [timeout] = ofKind(entries, 'timeout');
  // With no timeout it has only just begun to look, unless the log is a few pasted lines.
  if (!timeout && stuck.start && [...contacts.values()].every(({ count }) => count === 1)) return findings;

  for (const [peer, contact] of contacts) {
    if (contact.kind === 'unreachable')
      findings.push(cannotConnect(see(contact), `server ${peer}`, contact.address, [peer]));
    if (contact.kind === 'dropped' && contact.count > 1) {
      const message = `${nameOf(last.server)} dropped its connection to server ${peer} ${contact.count} times, as the lower id must, and was never called back`;
      findings.push(finding('never-called-back', see(contact), message, [peer]));
    }
  }
  const heard = [
    Number(last.server.id),
    ...[...contacts].flatMap(([peer, { kind }]) => (kind === 'vote' ? peer : [])),
  ];
  if (timeout && !(ongoing && stuck.decision) && !includesQuorum(quorum, heard)) {
    const silent = quorum.voters.filter((id) => !heard.includes(id) && !isUnseen(id));
    const whom = silent.length === 0 ? 'any other voter' : named('server', silent);
    const message = `${nameOf(last.server)} did not hear from ${whom}, and the rest are no quorum`;
    findings.push(finding('no-quorum', see(timeout), message, silent));
  }
  return findings;
}

function isLooking(attempt: Attempt): boolean {
  return !!attempt.start || has(attempt, 'timeout', 'unreachable', 'dropped');
}

/** Leaves out the votes that ended the wait. */
function untilLastTimeout(attempt: Attempt): Entry[] {
  const entries = beforeDecision(attempt);
  const at = entries.findLastIndex(({ kind }) => kind === 'timeout');
  const end = entries[at]?.lastTime?.ms ?? 0;
  return entries.filter(
    ({ kind, time }, index) => index <= at || (kind !== 'vote' && (time?.ms ?? 0) <= end),
  );
}

function lastContacts(entries: readonly Entry[]): Map<ServerId, Contact> {
  const contacts = new Map<ServerId, Contact>();
  for (const entry of ofKind(entries, 'vote', 'unreachable', 'dropped', 'disconnected')) {
    const peer = entry.kind === 'vote' ? entry.vote.from : entry.peer;
    if (entry.kind !== 'disconnected' || contacts.get(peer)?.kind === 'vote') contacts.set(peer, entry);
  }
  return new Map([...contacts].sort(([a], [b]) => a - b));
}

/** A name that never resolves is a mistake even while the others are a quorum. */
export function findUnresolved(last: Attempt): Finding[] {
  const { server, process } = last;
  const contacts = [...lastContacts(process.entries)];
  const findings = contacts.flatMap(([peer, entry]) =>
    entry.kind === 'unreachable' && isUnresolved(entry, entry.address)
      ? cannotConnect(ongoingAt(server, entry), `server ${peer}`, entry.address, [peer])
      : [],
  );
  const [lookup] = ofKind(process.entries, 'unresolved');
  if (!lookup || findings.length > 0 || served(last)) return findings;
  const message = `${nameOf(server)} cannot resolve ${lookup.address}`;
  return [finding('unresolved-name', ongoingAt(server, lookup), message)];
}

export function isUnresolved({ cause }: Entry, address: string | null): boolean {
  return cause === 'unresolved' || !!address?.includes('<unresolved>');
}

/** Java prints `host/ip:port`, with either of the first two left out. */
export function plainAddress(address: string): string {
  return address.replace(/^\/|\/<unresolved>/g, '');
}

function cannotConnect(evidence: Evidence, whom: string, address: string, peers: ServerId[]): Finding {
  const { server, entry } = evidence;
  const text = `${nameOf(server)} cannot reach ${whom} at ${plainAddress(address)}`;
  if (isUnresolved(entry, address))
    return finding('unresolved-name', evidence, `${text}: the name does not resolve`, peers);
  if (entry.cause === 'refused')
    return finding('connection-refused', evidence, `${text}: connection refused`, peers);
  if (entry.cause === 'timed-out')
    return finding('connection-timeout', evidence, `${text}: timed out`, peers);
  if (entry.cause === 'no-route') return finding('connection-timeout', evidence, `${text}: no route`, peers);
  return finding('connection-failed', evidence, text, peers);
}
