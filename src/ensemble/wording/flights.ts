// Pairs each delivery with a send. A trace does not say which of two equal messages arrived, so each
// delivery takes the oldest copy that keeps its link in order: the reading that asks least of the network.

import { losesOwnMessages } from '../../../spec/cluster/action.js';
import type { Trace, TraceMessage, TraceStep } from '../../documents/trace-schema.js';
import { remembered } from '../../engine/store/memo.js';
import { wireFlights } from './wire-flights.js';

/**
 * `reordered` arrives after a later message of its link, and `repeated` arrives once more. `lost` never
 * arrives though a later one does, and `merged` is lost while an earlier copy is under way.
 * `pending` could still arrive, or went down with its own sender.
 */
export type Fate = 'delivered' | 'reordered' | 'repeated' | 'lost' | 'merged' | 'pending';

export interface Flight {
  readonly to: number;
  readonly message: TraceMessage;
  /** Indexes into `steps`. `sentAt` is null if no step is known to have sent it. */
  readonly sentAt: number | null;
  readonly deliveredAt: number | null;
  readonly fate: Fate;
  /** A later message of its link arrived first. That can be true of a repeat too. */
  readonly overtaken: boolean;
}

interface Send {
  readonly to: number;
  readonly message: TraceMessage;
  readonly sentAt: number;
  /** Its index among the sends on its link. */
  readonly place: number;
  /** The last step that delivers it. */
  arrivedAt?: number;
}

/** The sends of one message on one link. Those before `next` have arrived or been passed over. */
interface Copies {
  readonly all: Send[];
  next: number;
  readonly passed: Send[];
  lastArrived?: Send;
}

interface Link {
  readonly sends: Send[];
  /** The place that an ordered link would deliver next. */
  head: number;
  readonly copies: Map<string, Copies>;
}

type Origin = Pick<Flight, 'sentAt' | 'fate' | 'overtaken'>;
const FROM_NOWHERE: Origin = { sentAt: null, fate: 'delivered', overtaken: false };

export function isLost({ fate }: Flight): boolean {
  return fate === 'lost' || fate === 'merged';
}

export function recordsSends(steps: readonly TraceStep[]): boolean {
  return steps.every(({ sent }) => sent !== undefined);
}

/** Every delivery in step order, and then every send that never arrives. */
export function flightsOf(trace: Trace): Flight[] {
  if (trace.config.network === 'tcp') return wireFlights(trace.steps);
  if (!recordsSends(trace.steps)) return guessedFlights(trace.steps);
  const links = new Map<string, Link>();
  const linkOf = (from: number, to: number): Link =>
    remembered(links, `${from}>${to}`, () => ({ sends: [], head: 0, copies: new Map() }));
  const arrivals: Flight[] = [];
  const missing: Flight[] = [];
  const close = (link: Link): void => {
    for (const flight of neverArrived(link)) missing.push(flight);
  };

  for (const [at, { action, server, message, stray, event, sent = [] }] of trace.steps.entries()) {
    if (action === 'deliver' && message)
      arrivals.push({
        to: server,
        message,
        deliveredAt: at,
        ...(stray ? FROM_NOWHERE : arrive(linkOf(message.from, server), message, at)),
      });
    if (['crash', 'wipe', 'restart'].includes(action) || (event && losesOwnMessages(event))) {
      close(linkOf(server, server));
      links.delete(`${server}>${server}`);
    }
    for (const { to, ...copy } of sent) {
      const link = linkOf(copy.from, to);
      const send = { to, message: copy, sentAt: at, place: link.sends.length };
      link.sends.push(send);
      copiesOf(link, copy).all.push(send);
    }
    if (at + 1 === trace.calmFrom && trace.config.network === 'any') loseAllInFlight(links, trace.steps[at]);
  }
  links.forEach(close);
  return [...arrivals, ...missing];
}

function arrive(link: Link, message: TraceMessage, at: number): Origin {
  const copies = copiesOf(link, message);
  while (copies.all[copies.next]?.place < link.head) copies.passed.push(copies.all[copies.next++]);
  const send = copies.next < copies.all.length ? copies.all[copies.next++] : copies.passed.pop();
  const source = send ?? copies.lastArrived;
  if (!source) return FROM_NOWHERE;
  const overtaken = source.place + 1 < link.head;
  source.arrivedAt = at;
  copies.lastArrived = source;
  link.head = Math.max(link.head, source.place + 1);
  return {
    sentAt: source.sentAt,
    fate: send ? (overtaken ? 'reordered' : 'delivered') : 'repeated',
    overtaken,
  };
}

function* neverArrived({ copies, head }: Link): Generator<Flight> {
  for (const { all } of copies.values()) {
    let underWayUntil = 0;
    for (const { to, message, sentAt, place, arrivedAt } of all) {
      const fate = place >= head ? 'pending' : sentAt < underWayUntil ? 'merged' : 'lost';
      if (arrivedAt === undefined) yield { to, message, sentAt, deliveredAt: null, fate, overtaken: false };
      else underWayUntil = Math.max(underWayUntil, arrivedAt);
    }
  }
}

/** The calm schedule begins with empty links. A message to a server that is down does not count as lost. */
function loseAllInFlight(links: ReadonlyMap<string, Link>, { servers }: TraceStep): void {
  const running = servers.filter(({ state }) => state !== 'DOWN').map(({ id }) => id);
  for (const link of links.values()) if (running.includes(link.sends[0]?.to)) link.head = link.sends.length;
}

/** With no record of sends, a message is taken to leave when its sender last came to hold that vote. */
function guessedFlights(steps: readonly TraceStep[]): Flight[] {
  const held = new Map<number, string>();
  const since = new Map<string, number>();
  const flights: Flight[] = [];
  for (const [at, { action, server: to, message, servers }] of steps.entries()) {
    if (action === 'deliver' && message) {
      const sentAt = since.get([message.from, message.state, message.round, message.leader].join()) ?? null;
      flights.push({ to, message, sentAt, deliveredAt: at, fate: 'delivered', overtaken: false });
    }
    for (const { id, state, round, leader } of servers) {
      const vote = [id, state, round, leader].join();
      if (held.get(id) !== vote) since.set(vote, at);
      held.set(id, vote);
    }
  }
  return flights;
}

function copiesOf(link: Link, { state, leader, zxid, peerEpoch, round, config }: TraceMessage): Copies {
  const key = [
    state,
    leader,
    zxid && BigInt(zxid),
    peerEpoch,
    round,
    config && BigInt(config.version),
  ].join();
  return remembered(link.copies, key, () => ({ all: [], next: 0, passed: [] }));
}
