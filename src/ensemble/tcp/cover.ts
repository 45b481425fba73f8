// The `any` network as a cover of `tcp`: whatever servers can do there, they can do here.
// docs/internals/reductions.md has the argument.
import type { Move } from '../../../spec/cluster/action.js';
import type { Cluster } from '../../../spec/cluster/cluster.js';
import { makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import { endWait } from '../../../spec/cluster/tcp-threads.js';
import { receive } from '../../../spec/election/receiver.js';
import type { Server } from '../../../spec/server/server.js';
import { type Envelope, type Notification, notificationOf } from '../../../spec/server/vote.js';
import type { Cover } from '../reductions/ensemble-search.js';

export function coverOf(tcp: Setup, { connections = [], ...cluster }: Cluster): Cover {
  const setup = makeSetup({ ...tcp, network: 'any' }, tcp.ruleSet);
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
  const { id, state } = server.view;
  if (state !== 'LOOKING') return [];
  const { reply, answer } = receive(server.view, message, context);
  if (reply !== 'while-looking') return [];
  const moves: Move[] = [];
  if (answer) {
    const sent = [{ to: message.from, message: notificationOf(id, answer) }];
    moves.push({
      action: { action: 'receive', server: id, message },
      take: () => ({ server, sent, event: { kind: 'queued', reply } }),
    });
  }
  const interrupted = endWait(server, message, context);
  if (interrupted) moves.push({ action: { action: 'poll', server: id, message }, take: () => interrupted });
  return moves;
}
