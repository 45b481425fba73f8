// What the page's script shows beside the diagram, step by step.

import type { TraceHost, TraceServer } from '../../documents/trace-schema.js';
import { linkCells, recvqueueText } from '../../ensemble/wording/connection-text.js';
import { messageText, networkNotes } from '../../ensemble/wording/message-text.js';
import { openingHostsOf, openingOf, type Scene, scenesOf } from '../../ensemble/wording/scenes.js';
import { factsOf } from '../../ensemble/wording/server-text.js';
import { listOf } from '../../text/wording.js';
import { OPENING_TEXT, type Run } from './diagram.js';

export type Facts = Readonly<Record<string, string>>;
export type Table = readonly (readonly string[])[];

const LINK_HEADINGS = ['to', 'socket', 'queue', 'wire', 'last sent'];

export interface Frame {
  readonly reason: string;
  /** The server that takes the step. */
  readonly actor?: number;
  /** What was received, sent and lost. */
  readonly details: readonly string[];
  /** For each server, an index into `cards`. */
  readonly cards: readonly number[];
  /** On `tcp`, for each server, an index into `tables`. */
  readonly tables?: readonly number[];
}

export interface Film {
  readonly ids: readonly number[];
  /** Each distinct state once: most steps change one server, or none. */
  readonly cards: readonly Facts[];
  /** On `tcp`, a server's links, a row each, below a row of headings. */
  readonly tables?: readonly Table[];
  /** By step number. */
  readonly frames: readonly Frame[];
}

export function filmOf({ trace, ending, lastDetails = [] }: Run): Film {
  const [cards, tables] = [new Distinct<Facts>(), new Distinct<Table>()];
  const stateOf = (
    servers: readonly TraceServer[],
    hosts: readonly TraceHost[],
  ): Pick<Frame, 'cards' | 'tables'> => ({
    cards: servers.map((server, lane) => cards.indexOf({ ...factsOf(server), ...hostFacts(hosts.at(lane)) })),
    ...(hosts.length > 0 && { tables: hosts.map((host) => tables.indexOf(linkTable(host, hosts))) }),
  });
  const opening = openingOf(trace);
  const frames: Frame[] = [
    { reason: OPENING_TEXT, details: [], ...stateOf(opening, openingHostsOf(trace)) },
    ...scenesOf(trace).map((scene) => ({
      reason: scene.reason,
      actor: scene.step.server,
      details: [...detailsOf(scene), ...(scene.number === trace.steps.length ? lastDetails : [])],
      ...stateOf(scene.after, scene.hosts),
    })),
  ];
  if (ending) frames.push({ ...frames[frames.length - 1], reason: ending, details: [] });
  const ids = opening.map(({ id }) => id);
  return { ids, cards: cards.all, ...(tables.all.length > 0 && { tables: tables.all }), frames };
}

class Distinct<Value> {
  readonly all: Value[] = [];
  private readonly indexes = new Map<string, number>();

  indexOf(value: Value): number {
    const key = JSON.stringify(value);
    const index = this.indexes.get(key) ?? this.all.push(value) - 1;
    this.indexes.set(key, index);
    return index;
  }
}

function hostFacts(host: TraceHost | undefined): Facts {
  if (!host) return {};
  return {
    recvqueue: recvqueueText(host) || 'empty',
    ...(host.cannotBind && { 'quorum port': 'will not bind' }),
  };
}

function linkTable(host: TraceHost, hosts: readonly TraceHost[]): Table {
  const rows = hosts.map(({ id }) => {
    const { socket, queue, wire, last } = linkCells(host, id);
    return [String(id), socket, ...[queue, wire, last].map((cell) => cell || '-')];
  });
  return [LINK_HEADINGS, ...rows];
}

function detailsOf(scene: Scene): string[] {
  const { action, peer, message, sent = [] } = scene.step;
  const way = action === 'transmit' ? `to ${peer}` : `from ${message?.from}`;
  const fate = scene.hosts.length > 0 ? 'queued for' : 'to';
  const receivers = new Map<string, number[]>();
  for (const { to, ...copy } of sent) {
    const text = messageText(copy);
    receivers.set(text, [...(receivers.get(text) ?? []), to]);
  }
  return [
    ...(message ? [`${way}: ${messageText(message)}`] : []),
    ...[...receivers].map(([text, ids]) => `${fate} ${listOf(ids)}: ${text}`),
    ...networkNotes(scene),
  ];
}
