import type { Server, View } from '../server/server.js';
import { type Notification, notificationFrom, type Vote } from '../server/vote.js';
import type { Delivery } from './events.js';
import { handleNotification } from './look-for-leader.js';
import type { ElectionContext, ElectionStep } from './step.js';

export interface Reception {
  readonly answer: Vote | null;
  readonly reply: NonNullable<Delivery['reply']>;
}

/** Mirrors `WorkerReceiver.run`, from where spec/wire has read the bytes. Only what it handles `while-looking` reaches the loop. */
export function receive(
  self: View,
  notification: Notification,
  { rules, quorum }: ElectionContext,
): Reception {
  if (!quorum.voters.includes(notification.from)) {
    return { reply: 'to-non-voter', answer: rules.replyToNonVoter(notification, self) };
  }
  return self.state === 'LOOKING'
    ? { reply: 'while-looking', answer: rules.replyWhileLooking(notification, self) }
    : { reply: 'when-decided', answer: rules.replyWhenDecided(notification, asKnownTo(notification, self)) };
}

/** `QuorumPeer.getBCVote`: a voter whose notification has no version is told the vote as it was elected. */
function asKnownTo({ version }: Notification, self: View): View {
  const { bcVote } = self.currentVote;
  return bcVote && version === 0 ? { ...self, currentVote: bcVote } : self;
}

/** The receiver thread, and then the election loop. */
export function deliver(server: Server, notification: Notification, context: ElectionContext): ElectionStep {
  const { reply, answer } = receive(server.view, notification, context);
  const step: ElectionStep =
    reply === 'while-looking'
      ? handleNotification(server, notification, context)
      : {
          server,
          sent: [],
          event: { kind: 'not-queued', why: reply === 'to-non-voter' ? 'non-voter' : 'decided' },
        };
  if (!answer) return step;
  const envelope = { to: notification.from, message: notificationFrom(server.view, answer) };
  // This is on the hot path, where `produce` is too slow.
  return { server: step.server, sent: [envelope, ...step.sent], event: { ...step.event, reply } };
}
