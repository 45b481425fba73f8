// One session, as its client and the server that it is connected to see it.
import type { Write } from './requests.js';
import type { Entry, Tree } from './tree.js';
import { miss, notify, setWatches, type Watching } from './watches.js';

/** What the leader knows of a session. */
export interface Lease {
  /** The client's number and a letter: `2a` is the first session of client 2. */
  readonly id: string;
  readonly isLive: boolean;
  /** Writes whose connection was lost, and that have yet to commit. The oldest is first. */
  readonly inFlight: readonly Write[];
}

export interface Session extends Lease, Watching {
  /** What the client believes. It can be `connected` when the session is not live, and `expired` when it is. */
  readonly connection: 'connected' | 'disconnected' | 'expired';
  /** From the last write that a reply has shown to the client, up to the last that is committed. */
  readonly log: readonly (Entry & { readonly endsSession?: true })[];
  /** The place in `log` of its server. It is 0 while it has none. */
  readonly at: number;
  /** The place of the last event. An event has no zxid, so the next server may be behind it. */
  readonly eventAt: number;
}

export function newSession(id: string, tree: Tree): Session {
  const connection = 'connected';
  return { id, isLive: true, inFlight: [], connection, watches: [], events: [], ...logFrom(tree) };
}

/** The log of a client that has been shown this tree, with the writes that came after it. */
export function logFrom(tree: Tree, later: Session['log'] = []): Pick<Session, 'log' | 'at' | 'eventAt'> {
  return { log: [{ tree, changes: [] }, ...later], at: 0, eventAt: 0 };
}

/** The tree at the leader. */
export function treeOf({ log }: Session): Tree {
  return log[log.length - 1].tree;
}

export function isBehind({ connection, at, log }: Session): boolean {
  return connection === 'connected' && at < log.length - 1;
}

/** A write commits. A client that knows of its expiry reads no more, and so needs only the last. */
export function append(session: Session, entry: Session['log'][number]): Session {
  if (session.connection === 'expired') return { ...session, ...logFrom(entry.tree) };
  return { ...session, log: [...session.log, entry] };
}

/** Its server applies the next write. */
export function catchUp(session: Session): Session {
  const at = session.at + 1;
  const { changes, endsSession } = session.log[at];
  const { watches, events } = notify(session, changes);
  const next = { ...session, at, watches, events, eventAt: events === session.events ? session.eventAt : at };
  return endsSession ? disconnect(next) : next;
}

export function catchUpFully(session: Session): Session {
  return isBehind(session) ? catchUpFully(catchUp(session)) : session;
}

/** A reply has its server's zxid, and the client never again accepts a server that is behind that. */
export function replied(session: Session): Session {
  const { log, at, eventAt } = session;
  return { ...session, ...logFrom(log[at].tree, log.slice(at + 1)), eventAt: Math.max(0, eventAt - at) };
}

export function disconnect(session: Session): Session {
  if (session.connection !== 'connected') return session;
  const events = [...session.events, { type: 'disconnected' } as const];
  return { ...session, connection: 'disconnected', at: 0, events };
}

/** To a server that has applied the log up to this place. */
export function reconnect(session: Session, at: number): Session {
  const { log } = session;
  const unseen = log.slice(1, at + 1).flatMap(({ changes }) => changes);
  const told = [...session.events, { type: 'connected' } as const];
  const { watches, events } = setWatches(
    { watches: miss(session.watches, unseen), events: told },
    log[at].tree,
  );
  const eventAt = events === told ? session.eventAt : Math.max(session.eventAt, at);
  return { ...session, connection: 'connected', at, eventAt, watches, events };
}

/** The client takes the session to have expired, because a server says so or by its own clock. */
export function abandon(session: Session): Session {
  return { ...disconnect(session), connection: 'expired', watches: [], ...logFrom(treeOf(session)) };
}
