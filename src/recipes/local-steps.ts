// The reduction `local-steps`: a step that nobody can see, and that rules out nothing, follows its client's last
// step at once. docs/internals/recipes.md has the argument.
import type { Client } from '../../spec/recipes/client.js';
import type { Action } from '../../spec/recipes/moves.js';
import type { Recipe } from '../../spec/recipes/recipe.js';
import { isCall } from '../../spec/recipes/service/requests.js';
import { treeOf } from '../../spec/recipes/service/session.js';

export const LOCAL_STEPS = 'local-steps';

/** Code may ignore SessionExpired and ask again for ever, so only so many local steps follow one step. */
export const MAX_LOCAL_STEPS = 2;

export function localStepOf(client: Client, { ignoresConnectionEvents }: Recipe): Action | undefined {
  const { id, program, session, abandoned, faults } = client;
  const { connection, isLive, watches, eventAt } = session;
  const empty = abandoned.find(
    (lease) =>
      lease.inFlight.length === 0 && Object.values(treeOf(session)).every(({ owner }) => owner !== lease.id),
  );
  if (empty) return { action: 'expire-abandoned', client: id, session: empty.id };
  if (!program || connection === 'connected') return undefined;
  // A client that is busy with something else would seem, in a trace, to ignore its expiry.
  const isWaiting = isCall(program.request) || program.request.op === 'nextEvent';
  if (connection === 'expired') return isWaiting ? { action: 'request', client: id } : undefined;
  if (!isLive)
    return isWaiting && faults.connectionLosses === 0 ? { action: 'learn-expiry', client: id } : undefined;
  const isIndifferent = ignoresConnectionEvents && watches.length === 0 && eventAt === 0;
  return isIndifferent ? { action: 'reconnect', client: id, behind: 0 } : undefined;
}
