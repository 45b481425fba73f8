// Lines that no healthy server writes.
import { describeZxid } from '../../../../spec/server/zxid.js';
import { type Entry, ofKind } from '../read/entry.js';
import { type Attempt, has, served } from '../story/attempts.js';
import type { FindingKind } from '../story/finding-kinds.js';
import type { Finding } from '../story/report.js';
import { type Evidence, finding, nameOf } from './finding.js';
import { isUnresolved, plainAddress } from './network.js';

const NOBODY_CAME =
  'Its voters did not reach its quorum port, stalled, or went on to elect another. Their logs say which; if this repeats, look for a firewall on that port.';

export function findFailures(attempts: readonly Attempt[]): Finding[] {
  const lastServed = attempts.findLastIndex(served);
  const lastStarted = attempts.findLastIndex(({ start }) => start);
  return attempts.flatMap((attempt, at) =>
    attempt.entries.flatMap((entry) => {
      const stopsBoot = ['standalone', 'epoch-behind', 'exit', 'not-listed'].includes(entry.kind);
      const ongoing = stopsBoot ? at > lastStarted : at > lastServed;
      return failureAt({ server: attempt.server, entry, ongoing }, attempt) ?? [];
    }),
  );
}

function failureAt(evidence: Evidence, attempt: Attempt): Finding | null {
  const { entry } = evidence;
  const found = (kind: FindingKind, what: string): Finding =>
    finding(kind, evidence, `${nameOf(attempt.server)} ${what}`);
  switch (entry.kind) {
    case 'exit':
      return entry.cause === 'bind' ? cannotBind(evidence, attempt, 'client', null) : null;
    case 'cannot-listen':
      return cannotBind(evidence, attempt, entry.port, entry.address);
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
        `was elected, but no quorum ${step} within ${initLimit(attempt).text}`,
      );
      return entry.waitingFor === 'sync' ? late : { ...late, advice: NOBODY_CAME };
    }
    case 'lost-leader':
      if (!outlastedInitLimit(entry, attempt)) return null;
      return found('init-limit', `did not finish its sync with the leader within ${initLimit(attempt).text}`);
    default:
      return null;
  }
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
  return lost.cause === 'timed-out' || took >= initLimit(attempt).ms;
}

function initLimit({ process: { limits } }: Attempt): { ms: number; text: string } {
  const ms = (limits.get('initLimit')?.value ?? Infinity) * (limits.get('tickTime')?.value ?? Infinity);
  return { ms, text: Number.isFinite(ms) ? `initLimit (${ms / 1000} s)` : 'initLimit' };
}
