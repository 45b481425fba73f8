// Lines that no healthy server writes.
import { describeZxid } from '../../../../spec/server/zxid.js';
import { type Entry, lastsToEnd, ofKind } from '../read/entry.js';
import { type Attempt, has, nameOf, served } from '../story/attempts.js';
import { endsInFailure } from '../story/fatal-error.js';
import type { FindingKind } from '../story/finding-kinds.js';
import { isOwnError, limitOf } from '../story/losses.js';
import type { Finding } from '../story/report.js';
import { diskFull, findFatal } from './fatal-errors.js';
import { type Evidence, finding } from './finding.js';
import { isUnresolved, plainAddress } from './network.js';

const STOPS_BOOT: readonly Entry['kind'][] = ['standalone', 'epoch-behind', 'fatal', 'not-listed'];

export const NOBODY_CAME =
  'Its voters did not reach its quorum port, stalled, or went on to elect another. Their logs say which; if this repeats, look for a firewall on that port.';

export function findFailures(attempts: readonly Attempt[]): Finding[] {
  const lastServed = attempts.findLastIndex(served);
  const lastStarted = attempts.findLastIndex(({ start }) => start);
  return attempts.flatMap((attempt, at) => {
    const { server, entries } = attempt;
    const isOngoing = (entry: Entry): boolean => {
      if (server.lacksInfo) return lastsToEnd(entry, server);
      if (entry.kind === 'listener-stopped') return attempt.process === attempts.at(-1)?.process;
      if (STOPS_BOOT.includes(entry.kind)) return at > lastStarted;
      // A disk can fill up under a server that goes on serving.
      if (entry.kind === 'disk-full' && at === lastServed) return lastsToEnd(entry, server);
      return at > lastServed;
    };
    const findings = entries.flatMap(
      (entry) => failureAt({ server, entry, ongoing: isOngoing(entry) }, attempt) ?? [],
    );
    // A failed boot is over once the server looks for a leader, and a later failure once it serves again.
    const isOver = server.lacksInfo || at < (attempt.start ? lastServed : lastStarted);
    const isDown = attempt.next ? !isOver : endsInFailure(attempt);
    return [...findings, ...findFatal(attempt, isDown, findings)];
  });
}

function failureAt(evidence: Evidence, attempt: Attempt): Finding | null {
  const { entry } = evidence;
  const found = (kind: FindingKind, what: string): Finding =>
    finding(kind, evidence, `${nameOf(attempt.server)} ${what}`);
  switch (entry.kind) {
    case 'fatal': {
      const port = entry.text.includes('AdminServer') ? 'admin' : 'client';
      return entry.cause === 'bind' ? cannotBind(evidence, attempt, port, null) : null;
    }
    case 'disk-full':
      return diskFull(evidence, attempt);
    case 'bad-snapshot':
      return has(attempt, 'fatal')
        ? null
        : found('corrupt-snapshot', 'passed over a snapshot that it cannot read');
    case 'cannot-listen':
      return cannotBind(evidence, attempt, entry.port, entry.address);
    case 'listener-stopped':
      return ofKind(attempt.process.entries, 'cannot-listen').some(
        ({ cause }) => cause === 'bind' || cause === 'unresolved',
      )
        ? null
        : found('listener-stopped', 'has stopped listening on its election port');
    case 'standalone':
      return found('standalone', 'runs standalone, outside any ensemble');
    case 'not-listed':
      return found('unknown-id', 'cannot start, because its id is not in its own server list');
    case 'epoch-behind': {
      const why = `its last zxid, ${describeZxid(entry.zxid)}, is ahead of its stored epoch, ${entry.epoch}`;
      return found('epoch-behind-zxid', `cannot start: ${why}`);
    }
    case 'epoch-refused': {
      const why = `it has accepted epoch ${entry.accepted}`;
      return found('epoch-refused', `refuses its leader's epoch, ${entry.offered}, because ${why}`);
    }
    case 'rollover':
      return found('zxid-rollover', 'used up the zxids of its epoch, and stepped down');
    case 'leader-timeout': {
      const step = entry.waitingFor === 'sync' ? 'finished the sync' : 'came to agree on an epoch';
      const late = found(
        'init-limit',
        `was elected, but no quorum ${step} within ${limitOf(attempt, 'initLimit').text}`,
      );
      return entry.waitingFor === 'sync' ? late : { ...late, advice: NOBODY_CAME };
    }
    case 'role-failed':
      return cannotJoin(evidence, attempt);
    case 'lost-leader':
      if (isOwnError(entry) || !outlastedInitLimit(entry, attempt)) return cannotJoin(evidence, attempt);
      return found(
        'init-limit',
        `did not finish its sync with the leader within ${limitOf(attempt, 'initLimit').text}`,
      );
    default:
      return null;
  }
}

/** An exception that no other finding names keeps it from taking up its role. */
function cannotJoin(evidence: Evidence, attempt: Attempt): Finding | null {
  const { entry, server } = evidence;
  const isNamed = has(attempt, 'disk-full', 'fatal', 'epoch-refused', 'cannot-listen', 'stop');
  if (!isOwnError(entry) || isNamed || served(attempt)) return null;
  const role = attempt.decision?.state === 'LEADING' ? 'lead' : 'join a leader';
  return finding('cannot-join', evidence, `${nameOf(server)} cannot ${role}: ${entry.exception}`);
}

function cannotBind(
  evidence: Evidence,
  attempt: Attempt,
  port: string,
  logged: string | null,
): Finding | null {
  const { entry, server } = evidence;
  const announced = ofKind(attempt.entries, 'listening').find((listening) => listening.port === port);
  const address = logged ?? announced?.address ?? null;
  const what = `${nameOf(server)} cannot bind its ${port} port${address ? `, ${plainAddress(address)}` : ''}`;
  if (isUnresolved(entry, address)) {
    const unresolved = finding('unresolved-name', evidence, `${what}: its own name does not resolve`);
    return { ...unresolved, issue: 'ZOOKEEPER-3320' };
  }
  // The listener logs the same line when its socket is closed at a shutdown.
  return entry.cause === 'bind' || port === 'quorum' ? finding('cannot-bind', evidence, what) : null;
}

/** Either its own read timed out, or the leader's did and closed the connection. */
function outlastedInitLimit(lost: Entry, attempt: Attempt): boolean {
  if (served(attempt) || !has(attempt, 'syncing', 'in-sync')) return false;
  const took = (lost.time?.ms ?? 0) - (attempt.decision?.time?.ms ?? Infinity);
  return lost.cause === 'timed-out' || took >= limitOf(attempt, 'initLimit').ms;
}
