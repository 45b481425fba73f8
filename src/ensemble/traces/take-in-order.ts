import type { Action } from '../../../spec/cluster/action.js';
import { sameEnvelope, sameLink } from '../../../spec/cluster/cluster.js';
import type { Walk } from '../../../spec/cluster/walk.js';
import type { Envelope } from '../../../spec/server/vote.js';

/**
 * Takes the actions as nearly as it can on links that keep their order and neither lose nor repeat a message.
 * The steps may differ from the actions, so the caller must test where they lead. False if it gets stuck.
 */
export function takeInOrder(walk: Walk, actions: readonly Action[]): boolean {
  return actions.every((action) =>
    action.message ? deliverUpTo(walk, { to: action.server, message: action.message }) : walk.take(action),
  );
}

/**
 * Delivers the wanted message after all that is ahead of it, or the link's next one if it is not in flight.
 */
function deliverUpTo(walk: Walk, wanted: Envelope): boolean {
  const link = (): Envelope[] => walk.cluster.inFlight.filter((envelope) => sameLink(envelope, wanted));
  // A repeat mostly serves to draw a reply, and the sender's next message or its resend does that too.
  if (link().length === 0 && !walk.take({ action: 'timeout', server: wanted.message.from })) return false;
  const queue = link();
  const place = queue.findIndex((envelope) => sameEnvelope(envelope, wanted));
  const due = queue.slice(0, Math.max(0, place) + 1);
  return walk.takeAll(due.map(({ to, message }) => ({ action: 'deliver', server: to, message })));
}
