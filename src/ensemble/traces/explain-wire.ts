import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Unread } from '../../../spec/wire/arrival.js';
import { formatText, misreadingText } from '../wording/wire-text.js';

export function explainUnread({ why, format }: Unread, { action: { server, message } }: Transition): string {
  const from = message?.from;
  const notification = `a ${formatText(format)} notification`;
  return {
    'cut-off': `${server} never gets this: it has no connection with ${from}, since one cannot read the other's opening message`,
    'not-called': `${server} never gets this: ${from} cannot read its opening message, and has not dialled it`,
    dropped: `${server} drops this: it cannot parse ${notification}`,
    fatal: `${server} cannot parse ${notification}, and its receiver thread dies`,
    deaf: `${server} does not read this: its receiver thread has died`,
  }[why];
}

/** The clause for a message that is read as something other than was sent, or nothing. */
export function explainMisreading({ step: { misreading, event, server } }: Transition): string {
  if (!misreading) return '';
  const lacksVersion = misreading.fields.some(({ field, read }) => field === 'version' && read === 0);
  const sendsBcVote =
    lacksVersion && 'reply' in event && event.reply === 'when-decided' && server.view.currentVote.bcVote;
  return `; the message was ${misreadingText(misreading)}${sendsBcVote ? ', so the answer is its vote as elected (bcVote)' : ''}`;
}
