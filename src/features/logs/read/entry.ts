// What is kept of a log: one entry for each line that bears on an election.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Notification, PeerState } from '../../../../spec/server/vote.js';
import type { Zxid } from '../../../../spec/server/zxid.js';

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Time {
  /** As the log spells it. */
  readonly stamp: string;
  /** In ms, on the clock of the server that wrote it. */
  readonly ms: number;
}

/** What the exception under a line says. `closed` is the other end's doing, and `own-close` this server's. */
export type Cause =
  'refused' | 'timed-out' | 'no-route' | 'unresolved' | 'bind' | 'closed' | 'own-close' | 'tls' | 'sasl';

export type Limit = 'tickTime' | 'initLimit' | 'syncLimit';

export type Message =
  /** `Reading configuration`, and then its echo, `Starting quorum peer`, which may name the server. */
  | { readonly kind: 'boot'; readonly isEcho: boolean }
  | { readonly kind: 'stop' | 'looking' | 'timeout' | 'synced' | 'standalone' | 'rollover' }
  | { readonly kind: 'called' | 'listener-stopped' | 'own-id' | 'not-listed' | 'reconfig' }
  /** Lines may be missing here. */
  | { readonly kind: 'gap' }
  | { readonly kind: 'release'; readonly release: string }
  | { readonly kind: 'limit'; readonly name: Limit; readonly value: number }
  /** A `server.N` line that a start script has echoed, or that a leader prints for a learner. */
  | { readonly kind: 'member' | 'learner'; readonly peer: ServerId; readonly address: string }
  | { readonly kind: 'listening'; readonly port: 'client' | 'election'; readonly address: string }
  | { readonly kind: 'new-election'; readonly zxid: Zxid }
  | Received
  | { readonly kind: 'result'; readonly leader: ServerId }
  /** A voter says it twice: the bare state, and then its echo, `STATE - LEADER ELECTION TOOK`. */
  | { readonly kind: 'decided'; readonly state: Exclude<PeerState, 'LOOKING'>; readonly isEcho: boolean }
  | { readonly kind: 'established'; readonly epoch: number; readonly supporters: readonly ServerId[] }
  | { readonly kind: 'syncing'; readonly zxid: Zxid | null }
  /** The epoch of the leader that it follows. `write` is also logged for old writes, during a sync. */
  | { readonly kind: 'epoch'; readonly epoch: number; readonly from: 'disk' | 'write' }
  | { readonly kind: 'lost-leader' | 'lost-learner' | 'in-sync' }
  /** An exception that `QuorumPeer` caught, which ends a time of looking, leading or learning. */
  | { readonly kind: 'role-failed' }
  | { readonly kind: 'stepped-down'; readonly why: 'quorum-lost' | 'shutdown' | 'other' }
  | { readonly kind: 'leader-timeout'; readonly waitingFor: 'epoch' | 'sync' }
  | { readonly kind: 'unreachable'; readonly peer: ServerId; readonly address: string }
  | { readonly kind: 'leader-unreachable' | 'unresolved'; readonly address: string }
  | { readonly kind: 'cannot-listen'; readonly port: 'election' | 'quorum'; readonly address: string | null }
  | { readonly kind: 'dropped' | 'stranger' | 'disconnected'; readonly peer: ServerId }
  | { readonly kind: 'epoch-refused'; readonly offered: number; readonly accepted: number }
  | { readonly kind: 'epoch-behind'; readonly epoch: number; readonly zxid: Zxid }
  /** A connection between servers failed before either end had said anything. `peer` is whom it dialled. */
  | { readonly kind: 'handshake-failed'; readonly peer: ServerId | null }
  /** A vote whose line was cut or wrapped, or is worded as before 3.4. */
  | { readonly kind: 'unread-vote'; readonly isOld: boolean }
  /** It ends the process, or one of the threads that a server cannot do without. */
  | {
      readonly kind: 'fatal';
      readonly text: string;
      /** `exit` is logged by ZooKeeper's command-line client too, and `any-program` by the JVM. */
      readonly during: 'boot' | 'load' | 'run' | 'exit' | 'any-program';
    }
  /** Any other line at level ERROR. */
  | { readonly kind: 'error'; readonly text: string }
  | { readonly kind: 'disk-full' | 'bad-snapshot' | 'in-txn-log' | 'not-serving' }
  | { readonly kind: 'slow-fsync' | 'jvm-pause'; readonly ms: number }
  | { readonly kind: 'client-ahead'; readonly seen: Zxid; readonly held: Zxid }
  | {
      readonly kind: 'connection-limit';
      readonly setting: 'maxClientCnxns' | 'maxCnxns';
      readonly value: number;
    }
  /** A line that only a client of ZooKeeper's writes. */
  | { readonly kind: 'client' };

export interface Received {
  readonly kind: 'vote';
  readonly vote: Notification;
  readonly myState: PeerState;
  /** Releases with different rules that word the line like this one, the likeliest first. */
  readonly releases: readonly string[];
}

/** A line that repeats is one entry. It has the place of the first, and stands in the order of the last. */
export type Entry<Kind extends Message['kind'] = Message['kind']> = Message &
  Place & {
    readonly kind: Kind;
    /** The server that wrote it, if the line says. */
    readonly id: ServerId | null;
    readonly time: Time | null;
    cause: Cause | null;
    /** The root of the stack trace under the line. */
    exception: string | null;
    count: number;
    lastTime: Time | null;
  };

/** All that one server wrote, in order. */
export interface ServerLog {
  /** Null if no line gives it. */
  readonly id: ServerId | null;
  readonly files: readonly string[];
  readonly entries: readonly Entry[];
  /** When it last logged anything. */
  readonly end: Time | null;
  /** Its level is WARN or above, so it shows trouble and never the end of it. */
  readonly lacksInfo: boolean;
}

export function ofKind<Kind extends Message['kind']>(
  entries: readonly Entry[],
  ...kinds: Kind[]
): Entry<Kind>[] {
  return entries.filter((entry): entry is Entry<Kind> => kinds.includes(entry.kind as Kind));
}

/** A server that looks for a leader, and a client that is turned away, try again within a minute. */
const STILL_GOING_ON_MS = 120_000;

/** The log does not go on for long after the line's last repeat. */
export function lastsToEnd({ lastTime }: Entry, { end }: ServerLog): boolean {
  return !lastTime || !end || end.ms - lastTime.ms <= STILL_GOING_ON_MS;
}

export function later(a: Time | null, b: Time | null): Time | null {
  return a && (!b || a.ms >= b.ms) ? a : b;
}

export function placeOf({ file, line }: Place): Place {
  return { file, line };
}
