// A scenario's commands on the `tcp` network.

import { serveLinks, type Traffic } from '../../../spec/calm/links.js';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { type Connections, hostOf, linkOf } from '../../../spec/connections/state.js';
import { isRunning } from '../../../spec/server/server.js';
import { encodeMessage } from '../../documents/encode.js';
import { differingFacts, messageFacts, messageText } from './read/facts.js';
import type { ConnectionCommand, MessageCommand, MessagePattern } from './read/scenario.js';
import { Impossible, type ScenarioWalk } from './scenario-walk.js';

/**
 * If messages are still in flight after this many turns of every link, the servers answer each other for
 * ever.
 */
const MAX_TURNS = 50;

/** One step of a connection's threads, or one fault. */
export function takeConnectionStep(walk: ScenarioWalk, command: Omit<ConnectionCommand, 'kind'>): void {
  const { action, from, to } = command;
  // A search from the scenario may have been given another network.
  if (walk.setup.network !== 'tcp') throw new Impossible(`${action} is a step of the tcp network`);
  if ((action === 'connect' || action === 'receive') && !walk.reach(from, to))
    throw new Impossible(`the partition separates ${from} from ${to}`);
  const [id, other] = action === 'receive' ? [to, from] : [from, to];
  const server = walk.serverOf(id);
  const move = movesOf(walk.cluster, server, walk.setup).find(
    ({ action: enabled }) =>
      enabled.action === action &&
      (action === 'poll' || other === (enabled.peer ?? enabled.message?.from ?? id)),
  );
  if (move && walk.take(move.action)) return;
  const isLasting = action === 'block' || action === 'lose-port';
  const isDown = walk.setup.down.includes(id) || (!isRunning(server.view) && !isLasting);
  throw new Impossible(isDown ? `${id} is down` : whyNot(connectionsOf(walk), command));
}

/** `deliver` stands for the steps that take messages the whole way. */
export function moveMessagesOnTcp(walk: ScenarioWalk, command: MessageCommand): void {
  if (command.kind === 'deliver-all') deliverAll(walk);
  else if (command.kind === 'deliver') deliver(walk, command);
  else
    throw new Impossible(`the tcp network has no ${command.kind.replace('-all', '')}; try "break" or "hang"`);
}

function deliver(walk: ScenarioWalk, { from, to, facts }: MessagePattern): void {
  const next = () => linkOf(connectionsOf(walk), from, to).wire.at(0);
  if (!next() && from !== to) takeConnectionStep(walk, { action: 'transmit', from, to });
  const message = next();
  const sent = message && encodeMessage(message);
  if (sent && differingFacts(messageFacts(sent), facts))
    throw new Impossible(`the next message from ${from} to ${to} is ${messageText(sent, false)}`);
  takeConnectionStep(walk, { action: 'receive', from, to });
  while (hostOf(connectionsOf(walk), to).recvqueue.length > 0)
    takeConnectionStep(walk, { action: 'poll', from: to, to });
}

function deliverAll(walk: ScenarioWalk): void {
  const traffic: Traffic = {
    connections: () => connectionsOf(walk),
    act(action) {
      if (!walk.take(action)) throw new Error(`serving the links chose an impossible ${action.action}`);
    },
    reach: walk.reach,
    isChatter: () => false,
  };
  for (let turn = 0; turn < MAX_TURNS; turn++) if (!serveLinks(traffic)) return;
  throw new Impossible(`votes still cross after ${MAX_TURNS} turns; use "settle", which knows a cycle`);
}

function whyNot(connections: Connections, { action, from, to }: Omit<ConnectionCommand, 'kind'>): string {
  const { socket } = linkOf(connections, from, to);
  const isSilent = socket === 'dead' || socket === 'looped';
  switch (action) {
    case 'connect':
      return `${from} is not dialling ${to}`;
    case 'transmit':
      return socket === 'none'
        ? `${from} has no connection with ${to}`
        : `the send queue of ${from} for ${to} is empty`;
    case 'receive':
      return `nothing is on the wire from ${from} to ${to}${isSilent ? `: the connection is ${socket}` : ''}`;
    case 'poll':
      return `the recvqueue of ${from} is empty`;
    case 'break':
    case 'hang':
      return `${from} has no open connection with ${to}`;
    case 'block':
      return `the link from ${from} to ${to} is blocked already`;
    case 'lose-port':
      return `${from} has ${hostOf(connections, from).cannotBind ? 'lost' : 'bound'} its quorum port already`;
  }
}

function connectionsOf({ cluster }: ScenarioWalk): Connections {
  return cluster.connections ?? [];
}
