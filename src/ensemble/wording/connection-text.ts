// The `tcp` network's connections and queues in words.

import type { TraceHost, TraceMessage } from '../../documents/trace-schema.js';
import { stanceText } from './message-text.js';

/** What a server holds for one peer. A part with nothing to say is empty. */
function linkParts(
  { id, links }: TraceHost,
  to: number,
): [socket: string, queue: string, wire: string, last: string] {
  const link = links.find((one) => one.to === to);
  const { socket = 'none', dialling, blocked, last } = link ?? {};
  const states = [socket !== 'none' && socket, dialling && 'dialling', blocked && 'blocked'].filter(Boolean);
  return [
    to === id ? 'itself' : states.join(', ') || 'none',
    queueText(link?.queue),
    queueText(link?.wire),
    queueText(last && [last]),
  ];
}

export function linkTable(host: TraceHost, hosts: readonly TraceHost[]): string[][] {
  const rows = hosts.map(({ id }) => [String(id), ...linkParts(host, id).map((part) => part || '-')]);
  return [['to', 'socket', 'queue', 'wire', 'last sent'], ...rows];
}

export function hostFacts(host: TraceHost): Record<string, string> {
  return {
    recvqueue: recvqueueText(host) || 'empty',
    ...(host.cannotBind && { 'quorum port': 'will not bind' }),
  };
}

function recvqueueText({ recvqueue = [] }: TraceHost): string {
  return recvqueue.map((message) => `${message.from} ${stanceText(message)}`).join(', ');
}

/** `1→2 open, queue [votes 3], wire [votes 2]`. */
function linkText(host: TraceHost, to: number): string {
  const [socket, queue, wire] = linkParts(host, to);
  const parts = [to !== host.id && socket, queue && `queue [${queue}]`, wire && `wire [${wire}]`];
  return `${host.id}→${to} ${parts.filter(Boolean).join(', ') || 'empty'}`;
}

/** Each link and recvqueue that a step changed, as it is afterwards. */
export function connectionChanges(before: readonly TraceHost[], after: readonly TraceHost[]): string[] {
  const texts = (host: TraceHost): string[] => [
    ...after.map(({ id }) => linkText(host, id)),
    `recvqueue of ${host.id} [${recvqueueText(host)}]`,
  ];
  return after.flatMap((host, at) => {
    if (host === before[at]) return [];
    const old = texts(before[at]);
    return texts(host).filter((text) => !old.includes(text));
  });
}

/** A server's links that are in use, its recvqueue and its quorum port. */
export function hostLines(host: TraceHost): string[] {
  const links = host.links.map(({ to }) => linkText(host, to)).join('; ') || 'empty';
  return Object.entries({ links, ...hostFacts(host) })
    .filter(([, value]) => value !== 'empty')
    .map((fact) => fact.join(': '));
}

/** Oldest first. */
function queueText(messages: readonly TraceMessage[] = []): string {
  return messages.map(stanceText).join(', ');
}
