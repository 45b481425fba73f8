// The `tcp` network's connections and queues in words.

import type { TraceHost, TraceMessage } from '../../documents/trace-schema.js';
import { stanceText } from './message-text.js';

/** What a server holds for one peer. A cell with nothing to say is empty. */
export interface LinkCells {
  readonly to: number;
  readonly socket: string;
  readonly queue: string;
  readonly wire: string;
  readonly last: string;
}

export function linkCells({ id, links }: TraceHost, to: number): LinkCells {
  const {
    socket = 'none',
    dialling,
    blocked,
    queue,
    wire,
    last,
  } = links.find((link) => link.to === to) ?? {};
  const states = [socket !== 'none' && socket, dialling && 'dialling', blocked && 'blocked'].filter(Boolean);
  return {
    to,
    socket: to === id ? 'itself' : states.join(', ') || 'none',
    queue: queueText(queue),
    wire: queueText(wire),
    last: queueText(last && [last]),
  };
}

export function recvqueueText({ recvqueue = [] }: TraceHost): string {
  return recvqueue.map((message) => `${message.from} ${stanceText(message)}`).join(', ');
}

/** `1→2 open, queue [votes 3], wire [votes 2]`. */
export function linkText(host: TraceHost, to: number): string {
  const { socket, queue, wire } = linkCells(host, to);
  const parts = [to !== host.id && socket, queue && `queue [${queue}]`, wire && `wire [${wire}]`];
  return `${host.id}→${to} ${parts.filter(Boolean).join(', ') || 'empty'}`;
}

/** Each link and recvqueue that a step changed, as it is afterwards. */
export function connectionChanges(before: readonly TraceHost[], after: readonly TraceHost[]): string[] {
  const texts = (host: TraceHost): string[] => [
    ...after.map(({ id }) => linkText(host, id)),
    `recvqueue of ${host.id} [${recvqueueText(host)}]`,
  ];
  const old = new Set(before.flatMap(texts));
  return after.flatMap(texts).filter((text) => !old.has(text));
}

/** A server's links that are in use, its recvqueue and its quorum port. */
export function hostLines(host: TraceHost): string[] {
  const recvqueue = recvqueueText(host);
  const links = host.links.map(({ to }) => linkText(host, to));
  return [
    links.length > 0 && `links: ${links.join('; ')}`,
    recvqueue !== '' && `recvqueue: ${recvqueue}`,
    host.cannotBind === true && 'quorum port: will not bind',
  ].filter((line) => line !== false);
}

/** Oldest first. */
function queueText(messages: readonly TraceMessage[] = []): string {
  return messages.map(stanceText).join(', ');
}
