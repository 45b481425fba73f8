// A client with its code and its sessions. Each has its own copy of the log's end, so a step is a function of
// one client, and tells the others its `News`.
import { firstPlace, type Program, type Resume } from './program.js';
import type { ClientState, Recipe, RecipeState } from './recipe.js';
import { type ErrorCode, isCall, type Json, type Reply } from './service/requests.js';
import { append, type Lease, logFrom, newSession, type Session, treeOf } from './service/session.js';
import { EMPTY_TREE, type Entry, type Tree, write, znodeOf } from './service/tree.js';
import { miss } from './service/watches.js';

/** How many more of each fault the run may have, among all its clients. */
export interface Faults {
  readonly connectionLosses: number;
  readonly expiries: number;
}

export interface Client {
  readonly id: number;
  /** Null once it has ended. */
  readonly program: Program | null;
  readonly report: Json;
  readonly error: ErrorCode | null;
  readonly session: Session;
  /** Its earlier sessions that the leader has yet to expire. */
  readonly abandoned: readonly Lease[];
  readonly faults: Faults;
}

/** What one client's step means for the others. */
export interface News {
  readonly entry?: Entry;
  readonly faults?: Faults;
}

export function firstTree({ znodes = {} }: Recipe): Tree {
  return Object.entries(znodes).reduce(
    (tree, [path, data]) => write(tree, { op: 'create', path, data }, '').entry?.tree ?? tree,
    EMPTY_TREE,
  );
}

export function firstClients(tree: Tree, clients: number, faults: Faults, resume: Resume): Client[] {
  return Array.from({ length: clients }, (_, index) => {
    const id = index + 1;
    const session = newSession(`${id}a`, tree);
    const program = resume(firstPlace({ id, clients, session: session.id }));
    return { id, program, report: null, error: null, session, abandoned: [], faults };
  });
}

export function hear(client: Client, { entry, faults = client.faults }: News): Client {
  const heard = { ...client, faults, session: entry ? append(client.session, entry) : client.session };
  return client.program ? heard : ended(heard);
}

/** A client that has ended reads and watches nothing. Its session can still expire. */
export function ended(client: Client): Client {
  const { session } = client;
  const connection = session.connection === 'expired' ? 'expired' : 'connected';
  const idle = { ...session, connection, watches: [], events: [], ...logFrom(treeOf(session)) } as const;
  return { ...client, program: null, session: idle };
}

/** Its code runs on to its next request. */
export function answer(client: Client, reply: Reply, resume: Resume): Client {
  if (!client.program?.place) return client;
  const { request, place } = client.program;
  if (reply.error === 'ConnectionLoss' && isCall(request) && request.retry) return client;
  return { ...client, program: resume({ ...place, replies: [...place.replies, reply] }) };
}

/** For a recipe that `ignoresConnectionEvents`. */
export function withoutConnectionEvents(client: Client): Client {
  const events = client.session.events.filter(({ path }) => path !== undefined);
  return events.length === client.session.events.length
    ? client
    : { ...client, session: { ...client.session, events } };
}

/** Code that waits for an event takes the oldest at once. Nobody can tell, since its next request may be slow. */
export function wake(client: Client, resume: Resume): Client {
  const [event, ...events] = client.session.events;
  if (!event || client.program?.request.op !== 'nextEvent') return client;
  return wake(
    answer({ ...client, session: { ...client.session, events } }, { value: event }, resume),
    resume,
  );
}

export function clientStateOf({ id, program, report, error, session }: Client): ClientState {
  const unapplied = session.log.slice(session.at + 1).flatMap(({ changes }) => changes);
  const watches = miss(session.watches, unapplied).filter(({ isMissed }) => session.isLive && !isMissed);
  return {
    id,
    session: session.id,
    live: session.isLive,
    report,
    finished: !program && !error,
    error,
    watches,
  };
}

export function znodesOf(tree: Tree): RecipeState['znodes'] {
  return Object.fromEntries(Object.entries(tree).map(([path, znode]) => [path, znodeOf(znode)]));
}
