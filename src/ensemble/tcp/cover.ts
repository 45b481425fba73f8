// The `any` network as a cover of `tcp`: whatever servers can do there, they can do here.
// docs/internals/reductions.md has the argument.
import type { Move } from '../../../spec/cluster/action.js';
import type { Cluster } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { answerAndQueue, endWait } from '../../../spec/cluster/tcp-threads.js';
import type { Server } from '../../../spec/server/server.js';
import type { Envelope, Notification } from '../../../spec/server/vote.js';
import { asRead } from '../../../spec/wire/arrival.js';
import type { Cover } from '../reductions/ensemble-search.js';

export function coverOf(tcp: Setup, { connections = [], ...cluster }: Cluster): Cover {
  // It keeps the wire of `tcp`, on which a server need not remember who has dialled it.
  const setup: Setup = { ...tcp, network: 'any' };
  const everSent = connections
    .flatMap(({ id, links, recvqueue }): Envelope[] => [
      ...recvqueue.map((message) => ({ to: id, message })),
      ...links.flatMap(({ to, wire, last, queue }) =>
        [...wire, ...(last ? [last] : []), ...(queue ?? [])].map((message) => ({ to, message })),
      ),
    ])
    .filter(({ to }) => !setup.down.includes(to));
  return {
    setup,
    cluster: { ...cluster, everSent },
    widen: (model) => ({
      ...model,
      receive: (server, message) => [
        ...model.receive(server, message),
        ...halfDeliveries(server, message, setup).map(model.stepOf),
      ],
    }),
  };
}

/** On `tcp` a server can answer a message, or end its wait for it, and never count it. `deliver` cannot. */
function halfDeliveries(server: Server, message: Notification, setup: Setup): Move[] {
  const context = setup.contextOf(server.view);
  const { id, state, deaf } = server.view;
  const read = asRead(server.view, message, context.wire);
  if (state !== 'LOOKING' || deaf || typeof read === 'string') return [];
  const queued = answerAndQueue(server, read, context);
  if (queued.event.kind !== 'queued') return [];
  const moves: Move[] = [];
  if (queued.sent.length > 0)
    moves.push({ action: { action: 'receive', server: id, message }, take: () => queued });
  const interrupted = endWait(server, read, context);
  if (interrupted) moves.push({ action: { action: 'poll', server: id, message }, take: () => interrupted });
  return moves;
}
