import type { Transition } from '../../../spec/cluster/cluster.js';
import type { ConnectionEvent, ConnectionFault, Dialled } from '../../../spec/connections/events.js';
import { linkOf } from '../../../spec/connections/state.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Notification } from '../../../spec/server/vote.js';
import { listOf } from '../../text/wording.js';
import { idText } from '../wording/values.js';

export function explainConnection(event: ConnectionEvent, { action, step, before }: Transition): string {
  const { server, peer = server, message } = action;
  const news = message ? newsOf(message, server) : 'a message';
  switch (event.kind) {
    case 'dialled':
      return explainDial(event, server, peer);
    case 'transmitted': {
      if (!event.lost) return `${server} writes ${news} to its connection with ${peer}`;
      const isLooped = before.connections && linkOf(before.connections, server, peer).socket === 'looped';
      const why = isLooped ? `leads back to ${server}` : 'is dead';
      return `${server} writes ${news} for ${peer}, and it is lost: the connection ${why}`;
    }
    case 'queued': {
      const queues = `${server} queues ${news} for its election loop`;
      return event.reply ? `${queues}; it answers with ${newsOf(step.sent[0].message, server)}` : queues;
    }
    case 'put-back':
      return `${server} stops waiting, because ${news} is better; it puts that back at the tail of its queue`;
    case 'reconnecting': {
      const dials = event.peers.length > 0 ? `dials ${listOf(event.peers)}` : 'has nobody to dial';
      return `${server} hears nothing; ${step.undelivered ? 'no send queue is empty, so ' : ''}it does not resend, and ${dials}`;
    }
    case 'connection-fault':
      return explainFault(event.fault, server, peer);
  }
}

/** The clause for what a step's sends pushed out of full queues, or nothing. */
export function explainDrops({ step, before, after }: Transition): string {
  const [earlier, later] = [before.connections, after.connections];
  if (!earlier || !later) return '';
  const { id } = step.server.view;
  const overflows = (peer: ServerId): boolean => {
    const [waiting, left] = [earlier, later].map((all) => linkOf(all, id, peer).queue?.length ?? 0);
    return waiting + step.sent.filter(({ to }) => to === peer).length > left;
  };
  const peers = earlier.map((host) => host.id).filter((peer) => peer !== id && step.sent.length > 0);
  const full = peers.filter(overflows);
  return full.length > 0 ? `; that drops what it had yet to send to ${listOf(full)}` : '';
}

function explainDial({ result, closed, repeated }: Dialled, server: ServerId, peer: ServerId): string {
  const hangsUp = `${server} dials ${peer} and hangs up, since its id is lower; ${peer}${closed ? ' closes their open connection and' : ''}`;
  const repeats = repeated.length > 0 ? `; the last message of ${listOf(repeated)} is sent again` : '';
  return {
    'peer-down': `${server} dials ${peer}, which is down`,
    blocked: `${server} dials ${peer}, and cannot get through`,
    unreadable: `${server} dials ${peer}, which cannot read its opening message and hangs up`,
    kept: `${server} dials ${peer} and keeps the connection${closed ? ' in place of the open one' : ''}, since its id is higher${repeats}`,
    'call-back': `${hangsUp} will call back`,
    'call-back-looped': `${hangsUp} calls back the wildcard address that ${server} announced, and reaches itself`,
  }[result];
}

function explainFault(fault: ConnectionFault, server: ServerId, peer: ServerId): string {
  return {
    break: `The connection between ${server} and ${peer} breaks, with all that is on it`,
    dead: `The connection between ${server} and ${peer} dies, and still looks open to both`,
    'one-way': `${server} can no longer open a connection to ${peer}`,
    'no-bind': `The quorum port of ${server} will no longer bind`,
  }[fault];
}

/** A message, as `self` would speak of it. */
function newsOf({ from, state, leader }: Notification, self: ServerId): string {
  const whose = from === self ? 'its' : `${from}'s`;
  if (state === 'LOOKING') return `${whose} vote for ${idText(leader)}`;
  return `${whose} word that it ${state === 'LEADING' ? 'leads' : `follows ${idText(leader)}`}`;
}
