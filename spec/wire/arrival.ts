// What stands between a notification as it was sent and the rules of the election.
import { type ServerId, withId } from '../server/ensemble.js';
import type { Server, View } from '../server/server.js';
import type { Notification } from '../server/vote.js';
import type { NotificationFormat } from './rules.js';
import { type Misread, partyOf, senderOf, type Wire } from './wire.js';

/**
 * Why the rules never see a message. The first two mean that no connection carries it, and the next two are
 * its reader's answer to its bytes. A server is `deaf` from a `fatal` message until it is restarted.
 */
export const UNREAD_CAUSES = ['cut-off', 'not-called', 'dropped', 'fatal', 'deaf'] as const;
export type UnreadCause = (typeof UNREAD_CAUSES)[number];

export interface Unread {
  readonly kind: 'unread';
  readonly why: UnreadCause;
  readonly format: NotificationFormat;
}

/** For a trace: how a message that was read differs from what was sent. */
export interface Misreading {
  readonly format: NotificationFormat;
  readonly fields: readonly Misread[];
}

/** `server` has whatever mark the message has left on it. */
export type Arrival =
  | { readonly server: Server; readonly message: Notification; readonly misreading?: Misreading }
  | { readonly server: Server; readonly event: Unread };

export function arrive(server: Server, sent: Notification, wire: Wire | undefined): Arrival {
  if (!wire) return { server, message: sent };
  const { view, ballots } = server;
  const { format, misread, message: parsed } = wire.read(partyOf(view), sent);
  const read = whyUnreachable(view, sent, wire) ?? parsed;
  const message = view.deaf && read !== 'cut-off' ? 'deaf' : read;
  if (typeof message === 'string') {
    const after: Server = message === 'fatal' ? { view: { ...view, deaf: true }, ballots } : server;
    return { server: after, event: { kind: 'unread', why: message, format } };
  }
  return {
    server: lacksCall(view, sent, wire) ? { view: calledBy(view, sent.from), ballots } : server,
    message,
    ...(misread.length > 0 && { misreading: { format, fields: misread } }),
  };
}

/** The message as this server reads it for as long as its receiver thread lives, or why it does not. */
export function asRead(self: View, sent: Notification, wire: Wire | undefined): Notification | UnreadCause {
  return wire ? (whyUnreachable(self, sent, wire) ?? wire.read(partyOf(self), sent).message) : sent;
}

function whyUnreachable(self: View, sent: Notification, wire: Wire): UnreadCause | undefined {
  if (wire.contact(partyOf(self), senderOf(sent)) === 'cut-off') return 'cut-off';
  // A connection that the sender opens begins with its LOOKING vote. Any other message is an answer on it.
  return sent.state !== 'LOOKING' && lacksCall(self, sent, wire) ? 'not-called' : undefined;
}

/** The election before a run left each of its servers connected to all that it can be. */
export function withPastCalls(view: View, members: readonly View[], wire: Wire | undefined): View {
  return members
    .filter((member) => wire?.waitsForCall(partyOf(view), partyOf(member)))
    .reduce((called, { id }) => calledBy(called, id), view);
}

function lacksCall(self: View, sent: Notification, wire: Wire): boolean {
  return (
    wire.tracksCalls &&
    wire.waitsForCall(partyOf(self), senderOf(sent)) &&
    !self.calledBy?.includes(sent.from)
  );
}

function calledBy(view: View, caller: ServerId): View {
  return { ...view, calledBy: withId(view.calledBy ?? [], caller) };
}
