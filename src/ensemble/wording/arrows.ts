import type { TraceStep } from '../../documents/trace-schema.js';
import type { Arrow } from '../../render/story.js';
import type { Flight } from './flights.js';
import type { FullStep } from './full-steps.js';
import { messageText, oddityOf, stanceText } from './message-text.js';
import type { PacketFlight } from './packet-flights.js';

type ByAction<Value> = Partial<Record<TraceStep['action'], Value>>;

export function arrowsOf(fullStep: FullStep): Arrow[] {
  const { step, arrival, lost, packet } = fullStep;
  if (packet) return [packetArrow(packet), ...lost.map(lostArrow)];
  // On `tcp` a message changes a server only when it is polled, in a later step.
  const isQueued = step.action === 'receive';
  return [
    ...(arrival ? [{ ...flightArrow(arrival), kind: oddityOf(arrival), isQueued }] : []),
    ...(step.peer === undefined ? [] : [...packetsOf(fullStep), ...dialsOf(step)]),
    ...lost.map(lostArrow),
  ];
}

function lostArrow(flight: Flight): Arrow {
  return { ...flightArrow(flight), kind: 'lost' };
}

function packetArrow({ from, to, text, sentAt }: PacketFlight): Arrow {
  const fullLabel = `${text}, sent at step ${sentAt + 1}`;
  return { from: String(from), to: String(to), label: text, fullLabel, kind: 'packet', sentAt: sentAt + 1 };
}

function flightArrow({ message, to, sentAt }: Flight): Arrow {
  return {
    from: String(message.from),
    to: String(to),
    label: `${message.from} ${stanceText(message)}`,
    fullLabel: messageText(message),
    sentAt: sentAt === null ? undefined : sentAt + 1,
  };
}

/** The packet that a joint step of a learner and its leader stands for, as `Leader.java` names it. */
function packetsOf({ step: { action, server, peer, mode }, before }: FullStep): Arrow[] {
  // At the depth `replicated` this step only queues packets, and each is drawn where it is read.
  if (action === 'sync' && before.servers.some(({ replica }) => replica)) return [];
  const observes = before.servers.some(({ id, state }) => id === server && state === 'OBSERVING');
  const up = (label: string): Arrow[] => [{ from: `${server}`, to: `${peer}`, label, kind: 'packet' }];
  const down = (label: string): Arrow[] => [{ from: `${peer}`, to: `${server}`, label, kind: 'packet' }];
  const packets: ByAction<Arrow[]> = {
    'report-epoch': up(observes ? 'OBSERVERINFO' : 'FOLLOWERINFO'),
    'answer-epoch': down('LEADERINFO'),
    'ack-epoch': up('ACKEPOCH'),
    sync: down(mode?.toUpperCase() ?? 'SYNC'),
    'ack-new-leader': up('ACK'),
    'up-to-date': down('UPTODATE'),
    log: down(observes ? 'INFORM' : 'PROPOSAL'),
    'ack-write': up('ACK'),
    'see-config': down('PROPOSAL reconfig'),
    activate: down(observes ? 'INFORMANDACTIVATE' : 'COMMITANDACTIVATE'),
  };
  return packets[action] ?? [];
}

/** On `tcp`, what a step does to the connection between two servers. */
function dialsOf({ action, server, peer, event }: TraceStep): Arrow[] {
  const [from, to] = [`${server}`, `${peer}`];
  const dial = (label: string): Arrow[] => [{ from, to, label, kind: 'dial' }];
  const cut = (label: string): Arrow[] => [{ from, to, label, kind: 'cut' }];
  const results = {
    'peer-down': cut('no answer'),
    blocked: cut('blocked'),
    unreadable: cut('not understood'),
    kept: dial('connects'),
    'call-back': dial('dials, hangs up'),
    'call-back-looped': [...dial('dials, hangs up'), { ...dial('calls itself')[0], from: to }],
  };
  const arrows: ByAction<Arrow[]> = {
    connect: event?.kind === 'dialled' ? results[event.result] : dial('dials'),
    break: cut('breaks'),
    hang: cut('goes dead'),
    block: cut('one way only'),
  };
  return arrows[action] ?? [];
}
