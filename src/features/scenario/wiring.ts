// A story's commands on the `tcp` network.

import { serveLinks, type Traffic } from '../../../spec/calm/links.js';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { type Connections, hostOf, linkOf } from '../../../spec/connections/state.js';
import { isRunning } from '../../../spec/server/server.js';
import { encodeVote } from '../../documents/encode.js';
import { differingFacts, messageFacts, messageText } from './read/facts.js';
import type { Mailing, MessagePattern, Wiring } from './read/scenario.js';
import { Impossible, type Stage } from './stage.js';

/** Votes that still cross after this many turns of every link chase or answer each other for ever. */
const MAX_TURNS = 50;

/** One step of a connection's threads, or one fault. */
export function wire(stage: Stage, order: Omit<Wiring, 'kind'>): void {
  const { action, from, to } = order;
  // A search from the story may have been given another network.
  if (stage.setup.network !== 'tcp') throw new Impossible(`${action} is a step of the tcp network`);
  if ((action === 'connect' || action === 'receive') && !stage.reach(from, to))
    throw new Impossible(`the partition separates ${from} from ${to}`);
  const [id, other] = action === 'receive' ? [to, from] : [from, to];
  const server = stage.serverOf(id);
  const move = movesOf(stage.cluster, server, stage.setup).find(
    ({ action: offer }) =>
      offer.action === action && (action === 'poll' || other === (offer.peer ?? offer.message?.from ?? id)),
  );
  if (move && stage.take(move.action)) return;
  const isLasting = action === 'block' || action === 'lose-port';
  const isDown = stage.setup.down.includes(id) || (!isRunning(server.view) && !isLasting);
  throw new Impossible(isDown ? `${id} is down` : whyNot(connectionsOf(stage), order));
}

/** `deliver` stands for the steps that take messages the whole way. */
export function mailOnTcp(stage: Stage, order: Mailing): void {
  if (order.kind === 'deliver-all') deliverAll(stage);
  else if (order.kind === 'deliver') deliver(stage, order);
  else
    throw new Impossible(`the tcp network has no ${order.kind.replace('-all', '')}; try "break" or "hang"`);
}

function deliver(stage: Stage, { from, to, facts }: MessagePattern): void {
  const next = () => linkOf(connectionsOf(stage), from, to).wire.at(0);
  if (!next() && from !== to) wire(stage, { action: 'transmit', from, to });
  const message = next();
  const sent = message && encodeVote(from, message);
  if (sent && Object.keys(differingFacts(messageFacts(sent), facts)).length > 0)
    throw new Impossible(`the next message from ${from} to ${to} is ${messageText(sent, false)}`);
  wire(stage, { action: 'receive', from, to });
  while (hostOf(connectionsOf(stage), to).recvqueue.length > 0) wire(stage, { action: 'poll', from: to, to });
}

function deliverAll(stage: Stage): void {
  const traffic: Traffic = {
    connections: () => connectionsOf(stage),
    act(action) {
      if (!stage.take(action)) throw new Error(`serving the links chose an impossible ${action.action}`);
    },
    reach: stage.reach,
    isChatter: () => false,
  };
  for (let turn = 0; turn < MAX_TURNS; turn++) if (!serveLinks(traffic)) return;
  throw new Impossible(`votes still cross after ${MAX_TURNS} turns; use "settle", which knows a cycle`);
}

function whyNot(connections: Connections, { action, from, to }: Omit<Wiring, 'kind'>): string {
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

function connectionsOf({ cluster }: Stage): Connections {
  return cluster.connections ?? [];
}
