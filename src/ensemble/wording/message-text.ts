import type { TraceConfiguration, TraceMessage, TraceStep } from '../../documents/trace-schema.js';
import { grouped, idSet, listOf } from '../../text/wording.js';
import type { Flight } from './flights.js';
import type { FullStep } from './full-steps.js';
import { idText, zxidText } from './values.js';
import { misreadingText } from './wire-text.js';

/** What a notification says of its sender, in two words. */
export function stanceText({ state, leader }: Pick<TraceMessage, 'state' | 'leader'>): string {
  if (state === 'LEADING') return 'leads';
  if (state === 'LOOKING' && leader === null) return 'looks';
  return `${{ LOOKING: 'votes', FOLLOWING: 'follows', OBSERVING: 'observes' }[state]} ${idText(leader)}`;
}

/** `{1, 2, 3} + {4} v1.0` has an observer. A file that a person wrote has no version. */
export function configText({ voters, observers, version }: TraceConfiguration): string {
  const watching = observers.length > 0 ? ` + ${idSet(observers)}` : '';
  return `${idSet(voters)}${watching}${BigInt(version) === 0n ? '' : ` v${zxidText(version)}`}`;
}

export function messageText(message: TraceMessage): string {
  const { zxid, peerEpoch, round, config } = message;
  const carried = config ? `, configuration ${zxidText(config.version)}` : '';
  return `${stanceText(message)}, zxid ${zxidText(zxid)}, epoch ${peerEpoch ?? '-'}, round ${round}${carried}`;
}

/** The message that a step handles, in brief: `2→1 votes 2 (z0.0 e0 r1)`. */
export function handledText({ action, message, server, peer }: TraceStep): string | undefined {
  if (!message) return undefined;
  const { zxid, peerEpoch, round, config } = message;
  const carried = config ? ` v${zxidText(config.version)}` : '';
  const to = action === 'transmit' ? peer : server;
  return `${message.from}→${to} ${stanceText(message)} (z${zxidText(zxid)} e${peerEpoch ?? '-'} r${round}${carried})`;
}

/** What is out of the ordinary in a delivery, if anything. */
export function oddityOf({ fate, sentAt }: Flight): 'again' | 'late' | 'stray' | undefined {
  if (sentAt === null) return 'stray';
  return fate === 'repeated' ? 'again' : fate === 'reordered' ? 'late' : undefined;
}

/** What the network does to the messages of a step, beyond delaying them. */
export function networkNotes({ step, arrival, lost }: FullStep): string[] {
  const oddity = arrival && oddityOf(arrival);
  const sent = (arrival?.sentAt ?? 0) + 1;
  const origin = `the message of step ${sent}`;
  const notes = {
    again:
      step.action === 'receive'
        ? `the new connection of step ${sent} repeated it`
        : `${origin} arrives again`,
    late: `${origin} arrives after a later one`,
    stray: 'no step is known to have sent this',
  };
  const losses = [
    { fate: 'lost', is: 'is lost' },
    { fate: 'merged', is: 'is lost, but a copy arrives' },
  ].flatMap(({ fate, is }) => {
    const receivers = new Set(lost.filter((flight) => flight.fate === fate).map(({ to }) => to));
    return receivers.size > 0 ? [`what it sends to ${listOf([...receivers])} ${is}`] : [];
  });
  return [...(oddity ? [notes[oddity]] : []), ...losses];
}

/** Each message that a step handles or sends, in full. */
export function trafficDetails({
  step: { action, peer, message, misreading, sent = [] },
  after,
}: FullStep): string[] {
  const way = action === 'transmit' ? `to ${peer}` : `from ${message?.from}`;
  const fate = after.hosts.length > 0 ? 'queued for' : 'to';
  return [
    ...(message ? [`${way}: ${messageText(message)}`] : []),
    ...(misreading ? [misreadingText(misreading)] : []),
    ...[...grouped(sent, messageText)].map(
      ([text, copies]) => `${fate} ${listOf(copies.map(({ to }) => to))}: ${text}`,
    ),
  ];
}
