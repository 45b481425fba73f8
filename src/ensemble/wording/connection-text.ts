// The `tcp` network's connections and queues in words.

import type { TraceHost, TraceMessage } from '../../documents/trace-schema.js';
import type { Card } from '../../render/story.js';
import { stanceText } from './message-text.js';

const HEADINGS = ['to', 'socket', 'queue', 'wire', 'last sent'];

/** What a server holds for one peer, under `HEADINGS`. */
function linkRow({ id, links }: TraceHost, to: number): string[] {
  const link = links.find((one) => one.to === to);
  const { socket = 'none', dialling, blocked, last } = link ?? {};
  const states = [socket !== 'none' && socket, dialling && 'dialling', blocked && 'blocked'].filter(Boolean);
  const state = to === id ? 'itself' : states.join(', ') || 'none';
  return [String(to), state, queueText(link?.queue), queueText(link?.wire), queueText(last && [last])];
}

export function linkTable(host: TraceHost, hosts: readonly TraceHost[]): string[][] {
  return [HEADINGS, ...hosts.map(({ id }) => linkRow(host, id))];
}

export function hostFacts({ recvqueue = [], cannotBind }: TraceHost): Record<string, string> {
  return {
    recvqueue: recvqueue.map((message) => `${message.from} ${stanceText(message)}`).join(', ') || 'empty',
    ...(cannotBind && { 'quorum port': 'will not bind' }),
  };
}

/** `1→2 open, queue [votes 3], wire [votes 2]`. */
function linkText(from: number, [to, socket, queue, wire]: readonly string[]): string {
  const parts = [
    socket !== 'itself' && socket,
    queue !== '-' && `queue [${queue}]`,
    wire !== '-' && `wire [${wire}]`,
  ];
  return `${from}→${to} ${parts.filter(Boolean).join(', ') || 'empty'}`;
}

/** The links and the recvqueue that differ between two cards of a server, as they are on the second. */
export function connectionChanges(id: number, before: Card, { table = [], facts = {} }: Card): string[] {
  // The last message sent is left out of a link's text, so a change of that alone is not listed.
  const links = table.filter((row, at) =>
    row.slice(0, -1).some((part, column) => part !== before.table?.[at][column]),
  );
  const recvqueue = `recvqueue of ${id} [${facts.recvqueue === 'empty' ? '' : facts.recvqueue}]`;
  return [
    ...links.map((row) => linkText(id, row)),
    ...(facts.recvqueue === before.facts?.recvqueue ? [] : [recvqueue]),
  ];
}

/** A server's links that are in use, its recvqueue and its quorum port. */
export function hostLines(host: TraceHost): string[] {
  const links = host.links.map(({ to }) => linkText(host.id, linkRow(host, to))).join('; ') || 'empty';
  return Object.entries({ links, ...hostFacts(host) })
    .filter(([, value]) => value !== 'empty')
    .map((fact) => fact.join(': '));
}

/** Oldest first. */
function queueText(messages: readonly TraceMessage[] = []): string {
  return messages.map(stanceText).join(', ') || '-';
}
