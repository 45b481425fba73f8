// Trouble in reaching other servers. Every healthy start and failover logs some, so it is a finding only
// where a server was left waiting.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { type Entry, lastsToEnd, ofKind } from '../read/entry.js';
import { type Attempt, beforeDecision, has, nameOf, served, votesIn } from '../story/attempts.js';
import { isPending } from '../story/ending.js';
import type { FindingKind } from '../story/finding-kinds.js';
import { isFailedDial } from '../story/losses.js';
import type { Finding } from '../story/report.js';
import { type Episode, servedAt } from '../story/terms.js';
import { type Evidence, finding, ongoingAt } from './finding.js';
import { findNoQuorum, type Surroundings } from './no-quorum.js';
import { isSecurityFailure } from './security.js';

/** An election that has ended was an outage if it took this long: more than a default initLimit. */
const LONG_WAIT_MS = 30_000;

const WILDCARD = /(?:^|\/)(?:0\.0\.0\.0|\[?(?:0:){7}0\]?|\[::\]):\d+$/;
const MAY_BE_ROUTINE =
  'A healthy start logs this too, and without INFO lines nothing shows whether it lasted.';

type Contact = Entry<'vote' | 'unreachable' | 'dropped' | 'disconnected'>;

export function findInWait(episode: Episode, around: Surroundings): Finding[] {
  const { attempts, last } = episode;
  const ongoing = !served(last) && !isPending(episode);
  const waited =
    ((servedAt(last) ?? last.decision)?.time?.ms ?? 0) - (attempts[0].start?.time?.ms ?? Infinity);
  if (!ongoing && waited < LONG_WAIT_MS) return [];
  const see = (entry: Entry): Evidence => ({ server: last.server, entry, ongoing });

  const failed = attempts.findLast(
    (attempt) => !served(attempt) && (attempt.decision || has(attempt, 'lost-leader')),
  );
  const dial = failed && failedDialIn(failed);
  const findings =
    dial && mayStillHold(dial, last)
      ? cannotConnect(see(dial), 'its leader', 'address' in dial ? dial.address : null, [])
      : [];

  const stuck = attempts.findLast((attempt) => (ongoing ? isLooking(attempt) : has(attempt, 'timeout')));
  if (!stuck) return findings;
  const entries = ongoing ? beforeDecision(stuck) : untilLastTimeout(stuck);
  const contacts = lastContacts(entries);
  const [timeout] = ofKind(entries, 'timeout');
  // With no timeout it has only just begun to look, unless the log is a few pasted lines.
  const hasJustBegun = stuck.start || (last.server.lacksInfo && has(stuck, 'lost-leader'));
  if (!timeout && hasJustBegun && [...contacts.values()].every(({ count }) => count === 1)) return findings;

  const who = nameOf(last.server);
  // A log that lacks some votes cannot show that a server was silent.
  const hasAllVotes = !has(stuck, 'unread-vote');
  const closed = hasAllVotes ? closedAtOnce(entries) : [];
  for (const [peer, contact] of contacts) {
    const isClosed = closed.some((closing) => closing.peer === peer);
    if (contact.kind === 'unreachable' && !isClosed && mayStillHold(contact, last))
      findings.push(...cannotConnect(see(contact), `server ${peer}`, contact.address, [peer]));
    if (contact.kind === 'dropped' && contact.count > 1) {
      const message = `${who} dropped its connection to server ${peer} ${contact.count} times, as the lower id must, and was never called back`;
      findings.push(finding('never-called-back', see(contact), message, [peer]));
    }
  }
  for (const { peer, count, entry } of closed) {
    const message = `each connection between ${who} and server ${peer} opens and is closed at once, with no vote (${count} times)`;
    findings.push(finding('closed-at-once', see(entry), message, [peer]));
  }

  const looked = ofKind(entries, 'vote').findLast(({ myState }) => myState === 'LOOKING');
  const proof = timeout ?? (stuck.start ? undefined : looked);
  if (!proof || !hasAllVotes || (ongoing && stuck.decision)) return findings;
  const isAnswered = closed.length > 0 || entries.some(isSecurityFailure);
  return [...findings, ...findNoQuorum(see(proof), contacts, isAnswered, around)];
}

/** The line that shows that it could not connect to the leader that it had chosen. */
function failedDialIn(attempt: Attempt): Entry<'leader-unreachable' | 'lost-leader'> | undefined {
  if (!has(attempt, 'lost-leader') || has(attempt, 'syncing', 'epoch-refused')) return undefined;
  const [lost] = ofKind(attempt.entries, 'lost-leader').slice(-1);
  // A first try often fails, as the leader has yet to open its port. Another exception shows that one succeeded.
  if (lost.exception && !isFailedDial(lost) && !/exceeded on retries/.test(lost.exception)) return undefined;
  return ofKind(attempt.entries, 'leader-unreachable').at(-1) ?? (isFailedDial(lost) ? lost : undefined);
}

/** A log with no INFO lines does not say when trouble ends, so only trouble at its very end counts. */
function mayStillHold(entry: Entry, attempt: Attempt): boolean {
  const { server, entries } = attempt;
  if (!server.lacksInfo) return true;
  const isFailover = entry.kind === 'unreachable' && isRoutine(entry) && has(attempt, 'lost-leader');
  const laterWrites = ofKind(entries.slice(entries.indexOf(entry)), 'epoch');
  return lastsToEnd(entry, server) && laterWrites.length === 0 && !isFailover;
}

/** Every healthy start and failover has some connections refused, for a moment. */
function isRoutine({ cause, time, lastTime }: Entry): boolean {
  return cause === 'refused' && (lastTime?.ms ?? 0) - (time?.ms ?? 0) < LONG_WAIT_MS;
}

/** The servers whose connections keep ending before a single vote has come over them. */
function closedAtOnce(entries: readonly Entry[]): { peer: ServerId; count: number; entry: Entry }[] {
  const closings = new Map<ServerId, { peer: ServerId; count: number; entry: Entry }>();
  // With TLS or SASL, the call itself fails, since it includes their handshake.
  for (const entry of ofKind(entries, 'disconnected', 'unreachable', 'handshake-failed')) {
    const { peer, cause, count } = entry;
    if (peer === null) continue;
    if (cause === 'closed')
      closings.set(peer, { peer, entry, count: (closings.get(peer)?.count ?? 0) + count });
    else if (entry.kind === 'unreachable') closings.delete(peer);
  }
  const voters = votesIn(entries).map(({ from }) => from);
  return [...closings.values()].filter(({ peer, count }) => count > 1 && !voters.includes(peer));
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

/** A failure of TLS or SASL has a finding of its own. */
function cannotConnect(
  evidence: Evidence,
  whom: string,
  address: string | null,
  peers: ServerId[],
): Finding[] {
  const { server, entry } = evidence;
  if (isSecurityFailure(entry)) return [];
  const where = address === null ? 'its quorum port' : plainAddress(address);
  const text = `${nameOf(server)} cannot reach ${whom} at ${where}`;
  const found = (kind: FindingKind, message: string): Finding[] => [finding(kind, evidence, message, peers)];
  if (WILDCARD.test(where))
    return found('wildcard-address', `${nameOf(server)} dials ${whom} at ${where}, which is its own machine`);
  if (isUnresolved(entry, address)) return found('unresolved-name', `${text}: the name does not resolve`);
  if (entry.cause === 'refused') {
    const refused = finding('connection-refused', evidence, `${text}: connection refused`, peers);
    return [
      server.lacksInfo && isRoutine(entry)
        ? { ...refused, advice: `${MAY_BE_ROUTINE} ${refused.advice}` }
        : refused,
    ];
  }
  if (entry.cause === 'timed-out') return found('connection-timeout', `${text}: timed out`);
  if (entry.cause === 'no-route') return found('connection-timeout', `${text}: no route`);
  return found('connection-failed', text);
}
