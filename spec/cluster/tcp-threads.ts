// The two threads of `FastLeaderElection`, with `recvqueue` between them.

import { connectAll, haveDelivered } from '../connections/manager.js';
import { type Connections, hostOf, type Link, withHost, withLink } from '../connections/state.js';
import { handleNotification, timeout } from '../election/look-for-leader.js';
import { receive } from '../election/receiver.js';
import { produce } from '../server/produce.js';
import type { Server } from '../server/server.js';
import { type Notification, notificationFrom } from '../server/vote.js';
import { asRead } from '../wire/arrival.js';
import type { Step } from './action.js';
import { withSessionIfDecided } from './lifecycle.js';
import { onceRead } from './moves.js';
import type { Context } from './setup.js';

/** `WorkerReceiver.run` takes the next message of a wire, answers it, and queues it if the server is LOOKING. */
export function receiveFrom(server: Server, link: Link, before: Connections, context: Context): Step {
  const { id } = server.view;
  const [message, ...wire] = link.wire;
  const taken = withLink(before, link.from, id, { wire });
  const {
    server: after,
    sent,
    event,
    misreading,
  } = onceRead(server, message, context, (reader, read) => answerAndQueue(reader, read, context));
  // The queue holds the message as it was sent, so that a trace can follow it. `poll` reads it again.
  const connections =
    event.kind === 'queued'
      ? withHost(taken, id, { recvqueue: [...hostOf(taken, id).recvqueue, message] })
      : taken;
  // This is on the hot path, where spreading a step is too slow.
  const step = { server: after, sent, event, connections };
  return misreading ? { ...step, misreading } : step;
}

export function answerAndQueue(server: Server, message: Notification, context: Context): Step {
  const { reply, answer } = receive(server.view, message, context);
  const sent = answer ? [{ to: message.from, message: notificationFrom(server.view, answer) }] : [];
  const replied = answer && { reply };
  if (reply === 'while-looking') return { server, sent, event: { kind: 'queued', ...replied } };
  const why = reply === 'to-non-voter' ? 'non-voter' : 'decided';
  return { server, sent, event: { kind: 'not-queued', why, ...replied } };
}

/** `recvqueue.poll` returns a notification. One that ends the finalize wait goes behind all the others. */
export function poll(server: Server, before: Connections, context: Context): Step {
  const { view } = server;
  const [message, ...rest] = hostOf(before, view.id).recvqueue;
  const read = asRead(view, message, context.wire);
  if (typeof read === 'string') throw new Error(`a message in recvqueue is ${read}`);
  const putBack = endWait(server, read, context);
  if (putBack)
    return { ...putBack, connections: withHost(before, view.id, { recvqueue: [...rest, message] }) };
  const step = withSessionIfDecided(handleNotification(server, read, context), context);
  // `leaveInstance` throws away whatever else is waiting.
  const recvqueue = step.event.kind === 'decided' ? [] : rest;
  return { ...step, connections: withHost(before, view.id, { recvqueue }) };
}

/** Null unless the server is in the finalize wait, and this notification ends it. */
export function endWait(server: Server, message: Notification, { rules, quorum }: Context): Step | null {
  const { view, ballots } = server;
  if (ballots.wait !== 'finalizing' || !rules.interruptsWait(message, view, quorum)) return null;
  const after = produce(server, (draft) => {
    draft.ballots.wait = quorum.oracle && rules.consultsOracle() ? 'interrupted' : 'none';
  });
  return { server: after, sent: [], event: { kind: 'put-back' } };
}

/** `recvqueue.poll` returns nothing. Every release resends if `haveDelivered`, and otherwise calls `connectAll`. */
export function timeOut(server: Server, before: Connections, context: Context): Step {
  const { id } = server.view;
  const delivered = haveDelivered(before, id);
  const resent = withSessionIfDecided(timeout(server, context), context);
  const step: Step = delivered ? resent : { ...resent, undelivered: true };
  const reaction = context.rules.reactToTimeout(delivered);
  if (reaction === 'resend') return step;
  const connections = connectAll(before, id);
  if (reaction === 'both') return { ...step, connections };
  const peers = hostOf(connections, id).links.flatMap(({ to, dialling }) => (dialling ? to : []));
  const event = step.event.kind === 'decided' ? step.event : ({ kind: 'reconnecting', peers } as const);
  return { ...step, sent: [], event, connections };
}
