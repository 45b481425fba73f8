import type { Action } from '../../../spec/cluster/action.js';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { isQuiet } from '../../../spec/cluster/rolling.js';
import { hostOf } from '../../../spec/connections/state.js';
import { hasChanged } from '../../../spec/membership/change.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Server } from '../../../spec/server/server.js';
import type { Acting } from './read/scenario.js';
import { Impossible, type Stage } from './stage.js';

/** A timer, a fault, a write or a step of the handshake, for each server that the command names. */
export function act(stage: Stage, order: Acting): void {
  for (const id of actors(stage, order)) {
    const server = stage.serverOf(id);
    const action =
      order.action === 'resume'
        ? { action: order.action, server: id, peer: order.peer }
        : offered(stage, server).find((offer) => isMeant(offer, order));
    if (!action || !stage.take(action)) throw new Impossible(whyNot(stage, server, order));
  }
}

function actors(stage: Stage, order: Acting): readonly ServerId[] {
  if (typeof order.servers !== 'string') return order.servers;
  const able = stage.cluster.servers
    .filter((server) => offered(stage, server).some((offer) => isMeant(offer, order)))
    .map(({ view }) => view.id);
  if (able.length === 0) throw new Impossible(`no server can ${order.action} here${needsOf(order)}`);
  if (able.length > 1 && order.servers === 'only')
    throw new Impossible(`${able.join(' and ')} can ${order.action} here; name one`);
  return able;
}

function offered({ cluster, setup, reach }: Stage, server: Server): Action[] {
  return movesOf({ ...cluster, inFlight: [], everSent: [] }, server, setup)
    .flatMap(({ action, connectionFault }) => (connectionFault ? [] : action))
    .filter(({ server, peer = server }) => reach(server, peer));
}

function isMeant(offer: Action, { action, mode = offer.mode }: Acting): boolean {
  return offer.action === action && offer.mode === mode;
}

function whyNot(stage: Stage, server: Server, order: Acting): string {
  const { id, state, session, proposal } = server.view;
  const refusal = `${id} cannot ${commandOf(order)} here`;
  if (stage.setup.down.includes(id)) return `${refusal}: it is listed as down, so it never runs`;
  if (order.action === 'resume') return `${refusal}: servers resume once, before any step, under one leader`;
  if (order.action === 'restart') return `${refusal}: ${whyNoRestart(stage, server)}`;
  const { connections } = stage.cluster;
  if (
    connections &&
    ['timeout', 'finalize'].includes(order.action) &&
    hostOf(connections, id).recvqueue.length > 0
  )
    return `${refusal}: a message is waiting in its recvqueue`;
  const phase = session ? ` (${session.phase})` : '';
  const cut = session && !stage.reach(id, proposal.leader) ? ` and cut off from ${proposal.leader}` : '';
  const others = [...new Set(offered(stage, server).map(commandOf))].join(', ');
  return `${refusal}: it is ${state}${phase}${cut}, and its steps are ${others}${needsOf(order)}`;
}

function needsOf({ action }: Acting): string {
  return action === 'reconfig'
    ? '; it takes an established leader that has yet to change, with a quorum of the next voters behind it'
    : '';
}

function whyNoRestart({ cluster, setup }: Stage, { view }: Server): string {
  const views = cluster.servers.map((server) => server.view);
  if (setup.change && hasChanged(view, setup.change.to)) return 'it has the next file already';
  return isQuiet(views, setup)
    ? `the order is ${setup.change?.order?.join(', ')}`
    : 'the operator first waits for every server that can to serve, and to log what is committed; "settle" does that';
}

function commandOf({ action, mode }: Pick<Action, 'action' | 'mode'>): string {
  return mode ? `${action} ${mode}` : action;
}
