// The `tcp` network in a trace: its events, and its queues after each step.
import { z } from 'zod';
import { CONNECTION_FAULTS } from '../../spec/connections/events.js';

const id = z.int({ abort: true });
const ids = z.array(id).readonly();

export const connectionFaultSchema = z.enum(CONNECTION_FAULTS);

export const CONNECTION_EVENTS = [
  z.object({
    kind: z.literal('dialled'),
    result: z.enum(['peer-down', 'blocked', 'kept', 'call-back', 'call-back-looped']),
    closed: z.boolean(),
    repeated: ids,
  }),
  z.object({ kind: z.literal('transmitted'), lost: z.boolean() }),
  z.object({
    kind: z.literal('queued'),
    reply: z.enum(['to-non-voter', 'while-looking', 'when-decided']).optional(),
  }),
  z.object({ kind: z.literal('put-back') }),
  z.object({ kind: z.literal('reconnecting'), peers: ids }),
  z.object({ kind: z.literal('connection-fault'), fault: connectionFaultSchema }),
] as const;

/** One server's side of the network. What is empty or false is left out, as is a link that was never used. */
export function hostSchema<Message extends z.ZodType>(message: Message) {
  const messages = z.array(message).optional();
  const link = z.object({
    to: id,
    socket: z.enum(['none', 'open', 'dead', 'looped']).describe('The last two look open, and carry nothing'),
    dialling: z.boolean().optional(),
    blocked: z.boolean().optional().describe('It cannot open a connection to this peer'),
    queue: messages.describe('The send queue, oldest first'),
    last: message.optional().describe('The last message sent, which a new connection may repeat'),
    wire: messages.describe("Written, and not yet handled by the peer's receiver thread"),
  });
  return z.object({
    id,
    recvqueue: messages.describe('What waits for the election loop, oldest first'),
    cannotBind: z.boolean().optional().describe('Its quorum port will not bind'),
    links: z.array(link),
  });
}
