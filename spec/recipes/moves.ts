// Every step that a client, its server, the leader or the network can take next.
import { answer, type Client, ended, type Faults, type News } from './client.js';
import type { Resume } from './program.js';
import { type Call, isCall, isRead, isWrite, type Read, type Reply } from './service/requests.js';
import {
  abandon,
  append,
  catchUp,
  catchUpFully,
  disconnect,
  isBehind,
  type Lease,
  newSession,
  reconnect,
  replied,
  type Session,
  treeOf,
} from './service/session.js';
import { closeSession, read, write } from './service/tree.js';
import { watchesAfter } from './service/watches.js';

/** These must happen in the end, if they stay possible. */
export const DUTIES = [
  'request',
  'catch-up',
  'reconnect',
  'commit',
  'learn-expiry',
  'expire-abandoned',
] as const;
/** These may never happen. Each spends one of a budget. */
export const FAULTS = ['disconnect', 'lose-request', 'lose-reply', 'expire', 'give-up'] as const;

export interface Action {
  readonly action: (typeof DUTIES)[number] | (typeof FAULTS)[number];
  readonly client: number;
  /** Of a `commit` or an `expire-abandoned`. */
  readonly session?: string;
  /** Of a `reconnect`: how many writes the new server has yet to apply. */
  readonly behind?: number;
  /** Of a `getChildren` that is not sorted: which order of the children. */
  readonly order?: number;
}

export interface Move {
  readonly action: Action;
  readonly client: Client;
  readonly news?: News;
  /** What its code is told, or for a `commit` what it would have been told. */
  readonly reply?: Reply;
}

type Draft = Omit<Move, 'action'> & Omit<Action, 'client'>;

export function movesOf(client: Client, resume: Resume): Move[] {
  const drafts = [
    ...requests(client),
    ...serviceSteps(client),
    ...connectionLosses(client),
    ...expiries(client),
  ];
  return drafts.map(({ action, session, behind, order, client: next, news, reply }) => ({
    action: { action, client: client.id, session, behind, order },
    client: reply && action !== 'commit' ? answer(next, reply, resume) : next,
    news,
    reply,
  }));
}

export function isFault({ action }: Pick<Action, 'action'>): boolean {
  return FAULTS.some((fault) => fault === action);
}

function requests(client: Client): Draft[] {
  const { program, session } = client;
  if (!program) return [];
  const { request } = program;
  const action = 'request';
  switch (request.op) {
    case 'end':
      return [{ action, client: ended({ ...client, error: request.error ?? null }) }];
    case 'report':
      return [{ action, client: { ...client, report: request.value }, reply: { value: null } }];
    case 'newSession': {
      const { id, isLive, inFlight } = session;
      const abandoned = isLive ? [...client.abandoned, { id, isLive, inFlight }] : client.abandoned;
      const next = newSession(nextId(id), treeOf(session));
      return [{ action, client: { ...client, session: next, abandoned }, reply: { value: next.id } }];
    }
    default:
      if (session.connection === 'expired') return [{ action, client, reply: { error: 'SessionExpired' } }];
      // A request that is made while there is no connection waits for one.
      if (request.op === 'nextEvent' || session.connection === 'disconnected') return [];
      return isRead(request) ? reads(client, request) : atLeader(client, request);
  }
}

/** `2a` is followed by `2b`, and `2z` by `2za`. */
function nextId(id: string): string {
  return id.endsWith('z')
    ? `${id}a`
    : id.slice(0, -1) + String.fromCharCode(id.charCodeAt(id.length - 1) + 1);
}

/** Its own server answers, however far behind that is, and even if the leader has expired the session. */
function reads(client: Client, request: Read): Draft[] {
  const { log, at, watches } = client.session;
  const session = replied({ ...client.session, watches: watchesAfter(watches, request, log[at].tree) });
  const draft = { action: 'request', client: { ...client, session } } as const;
  const reply = read(log[at].tree, request);
  if (reply.error || !Array.isArray(reply.value) || request.sorted) return [{ ...draft, reply }];
  return ordersOf(reply.value).map((value, order) => ({ ...draft, order, reply: { value } }));
}

function ordersOf(names: readonly string[]): string[][] {
  if (names.length === 0) return [[]];
  return names.flatMap((name, at) => ordersOf(names.toSpliced(at, 1)).map((rest) => [name, ...rest]));
}

/** A write or a `sync` queues behind the session's earlier writes, and its reply behind every committed one. */
function atLeader(client: Client, request: Exclude<Call, Read>): Draft[] {
  const { session } = client;
  if (!session.isLive || session.inFlight.length > 0) return [];
  const { reply, entry } =
    request.op === 'sync' ? { reply: { value: null } } : write(treeOf(session), request, session.id);
  const next = replied(catchUpFully(entry ? append(session, entry) : session));
  return [{ action: 'request', client: { ...client, session: next }, news: entry && { entry }, reply }];
}

function serviceSteps(client: Client): Draft[] {
  const { program, session, abandoned } = client;
  const drafts: Draft[] = [];
  const add = (draft: Omit<Draft, 'client'>, next: Session): unknown =>
    drafts.push({ ...draft, client: { ...client, session: next } });
  if (isBehind(session)) add({ action: 'catch-up' }, catchUp(session));
  if (session.connection === 'disconnected' && session.isLive)
    for (let behind = 0; behind < session.log.length; behind++)
      add({ action: 'reconnect', behind }, reconnect(session, session.log.length - 1 - behind));
  if (program && session.connection !== 'expired' && !session.isLive)
    add({ action: 'learn-expiry' }, abandon(session));
  for (const lease of [session, ...abandoned]) {
    if (lease.inFlight.length > 0) drafts.push(commit(client, lease));
    else if (lease.isLive && (lease !== session || session.connection === 'expired'))
      drafts.push({ ...expire(client, lease), action: 'expire-abandoned', session: lease.id });
  }
  return drafts;
}

function commit(client: Client, { id, inFlight: [request, ...inFlight] }: Lease): Draft {
  const { reply, entry } = write(treeOf(client.session), request, id);
  const updated = <Held extends Lease>(lease: Held): Held =>
    lease.id === id ? { ...lease, inFlight } : lease;
  const session = updated(entry ? append(client.session, entry) : client.session);
  const next = { ...client, session, abandoned: client.abandoned.map(updated) };
  return {
    action: 'commit',
    session: id,
    client: next.program ? next : ended(next),
    news: entry && { entry },
    reply,
  };
}

/** The leader expires a session. A write of that session which has not committed by then never does. */
function expire(client: Client, { id }: Lease): Pick<Draft, 'client' | 'news'> {
  const tree = treeOf(client.session);
  const entry = closeSession(tree, id);
  let { session } = client;
  if (id === session.id)
    session = append({ ...session, isLive: false }, { tree, changes: [], ...entry, endsSession: true });
  else if (entry) session = append(session, entry);
  const next = { ...client, session, abandoned: client.abandoned.filter((lease) => lease.id !== id) };
  return { client: next.program ? next : ended(next), news: entry && { entry } };
}

/** The connection breaks between two requests, or before a request has got through, or after. */
function connectionLosses(client: Client): Draft[] {
  const { program, session } = client;
  if (client.faults.connectionLosses === 0 || !program || session.connection === 'expired') return [];
  const { request } = program;
  const isConnected = session.connection === 'connected';
  const cut = { ...client, session: disconnect(session) };
  const reply = { error: 'ConnectionLoss' } as const;
  const drafts: Draft[] = [];
  if (isConnected) drafts.push({ action: 'disconnect', client: cut });
  // With no connection, this is an attempt to connect that fails, and with it the request that waits.
  if (isCall(request)) drafts.push({ action: 'lose-request', client: cut, reply });
  if (isWrite(request) && isConnected && session.isLive) {
    const sent = { ...cut.session, inFlight: [...session.inFlight, request] };
    drafts.push({ action: 'lose-reply', client: { ...cut, session: sent }, reply });
  }
  return drafts.map((draft) => spending('connectionLosses', draft));
}

/** Either side may be the first to take the session for expired. The other follows in a step of its own. */
function expiries(client: Client): Draft[] {
  const { program, session } = client;
  if (client.faults.expiries === 0 || !session.isLive || session.connection === 'expired') return [];
  const drafts: Draft[] = [];
  if (session.inFlight.length === 0) drafts.push({ action: 'expire', ...expire(client, session) });
  if (program) drafts.push({ action: 'give-up', client: { ...client, session: abandon(session) } });
  return drafts.map((draft) => spending('expiries', draft));
}

function spending(budget: keyof Faults, draft: Draft): Draft {
  const faults = { ...draft.client.faults, [budget]: draft.client.faults[budget] - 1 };
  return { ...draft, client: { ...draft.client, faults }, news: { ...draft.news, faults } };
}
