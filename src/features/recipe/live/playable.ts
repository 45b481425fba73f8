// Which runs real servers can be made to take, by holding back packets alone.
import type { RecipeStep, RecipeTrace } from '../../../documents/recipe-schema.js';

type Steps = RecipeTrace['steps'];

/** A client reconnects before its lost write has committed. Until it does, the leader is kept from a quorum. */
export function beginsStall({ action, client, clients }: RecipeStep): boolean {
  return action === 'reconnect' && clients[client - 1].inFlight > 0;
}

/** Undefined if they can be played. */
export function whyUnplayable(steps: Steps): string | undefined {
  let stalled: number | undefined;
  for (const [at, step] of steps.entries()) {
    const { action, client, clients, events } = step;
    const fault = (what: string): string => `step ${at + 1} needs ${what}`;
    if (clients.some(({ behind }) => behind > 0))
      return fault('a server that is slow to apply a committed write');
    if (action === 'expire' && events.some((event) => event.client === client && event.path !== undefined))
      return fault("an event to outrun the closing of its session's connection");
    if (beginsStall(step) && stalled === undefined) {
      const isAlone =
        clients[client - 1].inFlight === 1 &&
        lastLostIn(steps.slice(0, at), client) === clients[client - 1].session;
      if (!isAlone) return fault('writes of two connections of one client to wait');
      stalled = client;
    } else if (action === 'commit' && client === stalled) stalled = undefined;
    else if (stalled !== undefined && needsLeader(step))
      return fault('the leader while an earlier write waits for its quorum');
  }
  return undefined;
}

function lastLostIn(steps: Steps, client: number): string | undefined {
  return steps.findLast((step) => step.action === 'lose-reply' && step.client === client)?.clients[client - 1]
    .session;
}

export function needsLeader({ action, request, reply }: RecipeStep): boolean {
  if (action !== 'request') return !['disconnect', 'lose-request', 'give-up'].includes(action);
  const isLocal = ['exists', 'getData', 'getChildren', 'report', 'end'].includes(request?.op ?? '');
  return !isLocal && reply?.error !== 'SessionExpired';
}
