import type { TraceConfiguration } from '../../documents/ensemble-schema.js';
import type { TraceMessage } from '../../documents/trace-schema.js';
import { idSet, listOf } from '../../text/wording.js';
import type { Flight } from './flights.js';
import type { Scene } from './scenes.js';
import { idText, zxidText } from './values.js';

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

export function briefMessageText(message: TraceMessage): string {
  const { zxid, peerEpoch, round, config } = message;
  const carried = config ? ` v${zxidText(config.version)}` : '';
  return `${stanceText(message)} (z${zxidText(zxid)} e${peerEpoch ?? '-'} r${round}${carried})`;
}

/** What is out of the ordinary in a delivery, if anything. */
export function oddityOf({ fate, sentAt }: Flight): 'again' | 'late' | 'stray' | undefined {
  if (sentAt === null) return 'stray';
  return fate === 'repeated' ? 'again' : fate === 'reordered' ? 'late' : undefined;
}

/** What the network does to the messages of a step, beyond delaying them. */
export function networkNotes({ step, arrival, lost }: Scene): string[] {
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

export interface Packet {
  readonly from: number;
  readonly to: number;
  readonly name: string;
}

/** The packet that a joint step of a learner and its leader stands for, as `Leader.java` names it. */
export function packetOf({ step, before }: Scene): Packet | undefined {
  const { action, server, peer, mode = 'sync' } = step;
  if (peer === undefined) return undefined;
  const observes = before.some(({ id, state }) => id === server && state === 'OBSERVING');
  const up = (name: string): Packet => ({ from: server, to: peer, name });
  const down = (name: string): Packet => ({ from: peer, to: server, name });
  const packets: Partial<Record<typeof action, Packet>> = {
    'report-epoch': up(observes ? 'OBSERVERINFO' : 'FOLLOWERINFO'),
    'answer-epoch': down('LEADERINFO'),
    'ack-epoch': up('ACKEPOCH'),
    sync: down(mode.toUpperCase()),
    'ack-new-leader': up('ACK'),
    'up-to-date': down('UPTODATE'),
    log: down(observes ? 'INFORM' : 'PROPOSAL'),
    'ack-write': up('ACK'),
    'see-config': down('PROPOSAL reconfig'),
    activate: down(observes ? 'INFORMANDACTIVATE' : 'COMMITANDACTIVATE'),
  };
  return packets[action];
}

const DIALS = {
  'peer-down': 'no answer',
  blocked: 'blocked',
  kept: 'connects',
  'call-back': 'dials, hangs up',
  'call-back-looped': 'dials, hangs up',
};

/** On `tcp`, what a step does to the connection between two servers. */
export function dialsOf({ step: { action, server, peer, event } }: Scene): (Packet & { fails: boolean })[] {
  const dial = event?.kind === 'dialled' ? DIALS[event.result] : 'dials';
  const names: Partial<Record<typeof action, string>> = {
    connect: dial,
    break: 'breaks',
    hang: 'goes dead',
    block: 'one way only',
  };
  const name = names[action];
  if (name === undefined || peer === undefined) return [];
  const fails = action !== 'connect' || name === DIALS['peer-down'] || name === DIALS.blocked;
  const isLooped = event?.kind === 'dialled' && event.result === 'call-back-looped';
  return [
    { from: server, to: peer, name, fails },
    ...(isLooped ? [{ from: peer, to: peer, name: 'calls itself', fails: false }] : []),
  ];
}
