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

/** The exception that follows a line. */
export type Cause = 'refused' | 'timed-out' | 'no-route' | 'unresolved' | 'bind';

export type Limit = 'tickTime' | 'initLimit' | 'syncLimit';

export type Message =
  /** `Reading configuration`, and then its echo, `Starting quorum peer`, which may name the server. */
  | { readonly kind: 'boot'; readonly isEcho: boolean }
  | { readonly kind: 'stop' | 'looking' | 'timeout' | 'synced' | 'standalone' | 'rollover' }
  | { readonly kind: 'called' | 'own-id' | 'not-listed' | 'reconfig' }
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
  | { readonly kind: 'lost-leader' | 'exit' | 'in-sync' }
  | { readonly kind: 'stepped-down'; readonly why: 'quorum-lost' | 'other' }
  | { readonly kind: 'leader-timeout'; readonly waitingFor: 'epoch' | 'sync' }
  | { readonly kind: 'unreachable'; readonly peer: ServerId; readonly address: string }
  | { readonly kind: 'leader-unreachable' | 'unresolved'; readonly address: string }
  | { readonly kind: 'cannot-listen'; readonly port: 'election' | 'quorum'; readonly address: string | null }
  | { readonly kind: 'dropped' | 'stranger' | 'disconnected'; readonly peer: ServerId }
  | { readonly kind: 'epoch-refused'; readonly offered: number; readonly accepted: number }
  | { readonly kind: 'epoch-behind'; readonly epoch: number; readonly zxid: Zxid };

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
  readonly endMs: number | null;
}

export function ofKind<Kind extends Message['kind']>(
  entries: readonly Entry[],
  ...kinds: Kind[]
): Entry<Kind>[] {
  return entries.filter((entry): entry is Entry<Kind> => kinds.includes(entry.kind as Kind));
}

export function placeOf({ file, line }: Place): Place {
  return { file, line };
}
