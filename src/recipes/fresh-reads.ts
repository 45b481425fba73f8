// The reduction `fresh-reads`: a server applies each write at once, except where lag can show something new.
// docs/internals/recipes.md has the argument.
import type { Client } from '../../spec/recipes/client.js';
import type { Move } from '../../spec/recipes/moves.js';
import { catchUpFully, logFrom, treeOf } from '../../spec/recipes/service/session.js';
import { miss } from '../../spec/recipes/service/watches.js';

export const FRESH_READS = 'fresh-reads';

export function withoutLag(client: Client): Client {
  const { connection, at, eventAt } = client.session;
  const isBehindEvent = connection === 'connected' && at < eventAt;
  if (isBehindEvent || client.session.log.length === 1) return client;

  const session = catchUpFully(client.session);
  const mayHaveEvent = session.eventAt > 0 || session.watches.length > 0;
  const mayGoBack =
    (session.connection === 'disconnected' && session.eventAt > 0) ||
    (client.faults.connectionLosses > 0 && mayHaveEvent);
  if (session.isLive && mayGoBack) return { ...client, session };

  const unseen = session.connection === 'connected' ? [] : session.log.flatMap(({ changes }) => changes);
  const watches = session.isLive ? miss(session.watches, unseen) : [];
  return { ...client, session: { ...session, watches, ...logFrom(treeOf(session)) } };
}

/** It reconnects to a server that lags, but not behind any event that the client has had. */
export function hasNeedlessLag({ action, client: { session } }: Move, before: Client): boolean {
  return Boolean(action.behind) && session.at >= before.session.eventAt;
}
