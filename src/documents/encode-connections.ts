import type { Connections, Host, Link } from '../../spec/connections/state.js';
import type { Notification } from '../../spec/server/vote.js';
import { encodeVote } from './encode.js';
import type { TraceHost, TraceMessage } from './trace-schema.js';

export function encodeConnections(connections: Connections): TraceHost[] {
  return connections.map(encodeHost);
}

function encodeHost({ id, links, recvqueue, cannotBind }: Host): TraceHost {
  return {
    id,
    ...(recvqueue.length > 0 && { recvqueue: recvqueue.map(encodeMessage) }),
    ...(cannotBind && { cannotBind }),
    links: links.filter(isUsed).map(({ to, socket, dialling, blocked, queue, last, wire }) => ({
      to,
      socket,
      ...(dialling && { dialling }),
      ...(blocked && { blocked }),
      ...(queue && queue.length > 0 && { queue: queue.map(encodeMessage) }),
      ...(last && { last: encodeMessage(last) }),
      ...(wire.length > 0 && { wire: wire.map(encodeMessage) }),
    })),
  };
}

function isUsed({ dialling, blocked, queue, wire }: Link): boolean {
  return queue !== null || dialling || blocked || wire.length > 0;
}

function encodeMessage(message: Notification): TraceMessage {
  return encodeVote(message.from, message);
}
