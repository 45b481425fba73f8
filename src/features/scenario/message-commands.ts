import { sameEnvelope, serverOf } from '../../../spec/cluster/cluster.js';
import { isRunning } from '../../../spec/server/server.js';
import type { Envelope } from '../../../spec/server/vote.js';
import { encodeMessage } from '../../documents/encode.js';
import { differingFacts, messageFacts, messageText } from './read/facts.js';
import type { MessageCommand, MessagePattern } from './read/scenario.js';
import { Impossible, type ScenarioWalk } from './scenario-walk.js';

/**
 * If messages are still in flight after this many deliveries for each link, the servers answer each other for
 * ever.
 */
const DELIVERIES_PER_LINK = 100;

/** Delivers, repeats, loses or makes up messages. */
export function moveMessages(walk: ScenarioWalk, command: MessageCommand): void {
  if (command.kind === 'inject') walk.inject(command.envelope);
  else if (walk.setup.network === 'fifo' && !command.kind.startsWith('deliver'))
    throw new Impossible('the fifo network never loses or repeats a message');
  else if (command.kind === 'deliver-all') deliverAll(walk);
  else if (command.kind === 'drop-all') walk.lose(walk.cluster.inFlight);
  else if (command.kind === 'drop') walk.lose([choose(walk, command)]);
  else deliver(walk, choose(walk, command));
}

function choose(
  { cluster, setup }: ScenarioWalk,
  command: Extract<MessageCommand, MessagePattern>,
): Envelope {
  const { inFlight, everSent } = cluster;
  const { kind, from, to, facts } = command;
  const isNamed = Object.keys(facts).length > 0;
  const none = `no ${isNamed ? 'such ' : ''}message from ${from} to ${to}`;
  const matches = matching(command);
  const isGone = (sent: Envelope): boolean => !inFlight.some((other) => sameEnvelope(other, sent));
  const earlier = (): Envelope | undefined => everSent.findLast((sent) => matches(sent) && isGone(sent));
  // A `deliver` that says which message it means may mean one that was delivered or lost before.
  const chosen =
    kind === 'repeat'
      ? earlier()
      : (inFlight.find(matches) ?? (kind === 'deliver' && isNamed ? earlier() : undefined));
  if (chosen) return chosen;
  if (kind === 'repeat') throw new Impossible(`${none} has been delivered or lost yet`);
  const oldest = inFlight.find(matching({ from, to, facts: {} }));
  const spelt = oldest && messageText(encodeMessage(oldest.message), setup.change !== undefined);
  throw new Impossible(`${none} is in flight${spelt ? `; the oldest there is ${spelt}` : ''}`);
}

function deliverAll(walk: ScenarioWalk): void {
  const limit = DELIVERIES_PER_LINK * walk.setup.ids.length ** 2 + walk.cluster.inFlight.length;
  for (let count = 0; count < limit; count++) {
    const next = walk.cluster.inFlight.find((envelope) => !obstacle(walk, envelope));
    if (!next) return;
    deliver(walk, next);
  }
  throw new Impossible(`votes still cross after ${limit} deliveries; use "settle", which knows a cycle`);
}

function deliver(walk: ScenarioWalk, envelope: Envelope): void {
  const { to, message } = envelope;
  const blocked = obstacle(walk, envelope);
  if (blocked) throw new Impossible(blocked);
  if (!walk.take({ action: 'deliver', server: to, message }))
    throw new Impossible(`on the fifo network, older messages from ${message.from} to ${to} must go first`);
}

function obstacle({ cluster, reach }: ScenarioWalk, { to, message }: Envelope): string | undefined {
  const receiver = serverOf(cluster, to);
  if (!receiver || !isRunning(receiver.view)) return `${to} is down`;
  return reach(to, message.from) ? undefined : `the partition separates ${message.from} from ${to}`;
}

function matching({ from, to, facts }: MessagePattern): (envelope: Envelope) => boolean {
  return ({ to: receiver, message }) =>
    receiver === to && message.from === from && !differingFacts(messageFacts(encodeMessage(message)), facts);
}
