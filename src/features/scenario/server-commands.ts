import { ACTIONS, type Action } from '../../../spec/cluster/action.js';
import { movesBesidesDeliveries } from '../../../spec/cluster/cluster.js';
import { isQuiet } from '../../../spec/cluster/rolling.js';
import { isAtRest } from '../../../spec/cluster/upgrade.js';
import { hostOf } from '../../../spec/connections/state.js';
import { hasChanged } from '../../../spec/membership/change.js';
import { grantsInTheWay } from '../../../spec/oracle/policy.js';
import { broadcastOf } from '../../../spec/replication/handlers.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isLeader } from '../../../spec/server/roles.js';
import { isRunning, type Server } from '../../../spec/server/server.js';
import { whyOracleForbids } from '../../ensemble/traces/explain-oracle.js';
import type { ServerCommand } from './read/scenario.js';
import { Impossible, type ScenarioWalk } from './scenario-walk.js';

/** A timer, a fault, a write or a step of the handshake, for each server that the command names. */
export function takeServerSteps(walk: ScenarioWalk, command: ServerCommand): void {
  for (const id of serversMeant(walk, command)) {
    if (command.action === 'start') revokeGrantsInTheWay(walk, id);
    const server = walk.serverOf(id);
    const action =
      command.action === 'resume'
        ? { action: command.action, server: id, peer: command.peer }
        : enabledActions(walk, server).find((enabled) => isMeant(enabled, command));
    if (!action || !walk.take(action)) throw new Impossible(whyNot(walk, server, command));
  }
}

/** A policy that grants only while the other is down does this by itself, so a story need not say it. */
function revokeGrantsInTheWay(walk: ScenarioWalk, id: ServerId): void {
  const views = walk.cluster.servers.map(({ view }) => view);
  for (const server of grantsInTheWay(id, views, walk.setup)) walk.take({ action: 'revoke', server });
}

function serversMeant(walk: ScenarioWalk, command: ServerCommand): readonly ServerId[] {
  if (typeof command.servers !== 'string') return command.servers;
  const isAble = (server: Server): boolean =>
    command.action === 'start'
      ? !isRunning(server.view) && !walk.setup.down.includes(server.view.id)
      : enabledActions(walk, server).some((enabled) => isMeant(enabled, command));
  const able = walk.cluster.servers.filter(isAble).map(({ view }) => view.id);
  if (able.length === 0) throw new Impossible(`no server can ${command.action} here${needsOf(command)}`);
  if (able.length > 1 && command.servers === 'only')
    throw new Impossible(`${able.join(' and ')} can ${command.action} here; name one`);
  return able;
}

function enabledActions({ cluster, setup, reach }: ScenarioWalk, server: Server): Action[] {
  return movesBesidesDeliveries(cluster, server, setup)
    .flatMap(({ action, connectionFault }) => (connectionFault ? [] : action))
    .filter(({ server, peer = server }) => reach(server, peer));
}

function isMeant(
  enabled: Action,
  { action, mode = enabled.mode, peer = enabled.peer }: ServerCommand,
): boolean {
  return enabled.action === action && enabled.mode === mode && enabled.peer === peer;
}

function whyNot(walk: ScenarioWalk, server: Server, command: ServerCommand): string {
  const { id, state, session, proposal } = server.view;
  const refusal = `${id} cannot ${commandOf(command)} here`;
  if (walk.setup.down.includes(id)) return `${refusal}: it is listed as down, so it never runs`;
  if (command.action === 'resume')
    return `${refusal}: servers resume once, before any step, under one leader`;
  if (command.action === 'restart') return `${refusal}: ${whyNoRestart(walk, server)}`;
  if (ACTIONS[command.action].hasSender) return `${refusal}: ${whyNoAck(walk, server, command)}`;
  const ofOracle = whyOracleForbids({ action: command.action, server: id }, walk.cluster, walk.setup);
  if (ofOracle) return `${refusal}: ${ofOracle}`;
  const { connections } = walk.cluster;
  if (
    connections &&
    ['timeout', 'finalize'].includes(command.action) &&
    hostOf(connections, id).recvqueue.length > 0
  )
    return `${refusal}: a message is waiting in its recvqueue`;
  const phase = session ? ` (${session.phase})` : '';
  const cut = session && !walk.reach(id, proposal.leader) ? ` and cut off from ${proposal.leader}` : '';
  const others = [...new Set(enabledActions(walk, server).map(commandOf))].join(', ');
  return `${refusal}: it is ${state}${phase}${cut}, and its steps are ${others}${needsOf(command)}`;
}

function needsOf({ action }: ServerCommand): string {
  return action === 'reconfig'
    ? '; it takes an established leader that has yet to change, with a quorum of the next voters behind it'
    : '';
}

function whyNoRestart({ cluster, setup }: ScenarioWalk, { view }: Server): string {
  const views = cluster.servers.map((server) => server.view);
  if (setup.upgrade) {
    if (view.disk.upgraded) return 'it runs the next rules already';
    return isAtRest(views, setup)
      ? `the order is ${setup.upgrade.order?.join(', ')}`
      : 'the operator first waits for every server to run, to serve and to log what is committed; try "start" and "settle"';
  }
  if (setup.change && hasChanged(view, setup.change.to)) return 'it has the next file already';
  return isQuiet(views, setup)
    ? `the order is ${setup.change?.order?.join(', ')}`
    : 'the operator first waits for every server that can to serve, and to log what is committed; "settle" does that';
}

function whyNoAck(
  { reach }: ScenarioWalk,
  { view }: Server,
  { action, peer = view.id }: ServerCommand,
): string {
  if (!isLeader(view)) return `it is ${view.state}, and only a leader reads ACKs`;
  if (peer === view.id) return 'a leader counts its own with "ack-write"';
  if (!reach(view.id, peer)) return `it is cut off from ${peer}`;
  const waiting = broadcastOf(view).handlers.filter(({ id, acks }) => id === peer && acks.length > 0);
  const isOld = action === 'read-old-ack';
  if (waiting.some(({ isClosed = false }) => isClosed === isOld))
    return `it reads nothing more from ${peer} until it is established`;
  if (waiting.length === 0) return `no ACK from ${peer} that could change anything is on its way`;
  return isOld
    ? `the ACK from ${peer} is on an open connection, which "read-ack" reads`
    : `the ACK from ${peer} is on a connection that has closed, which "read-old-ack" reads`;
}

function commandOf({ action, mode, peer }: Pick<Action, 'action' | 'mode' | 'peer'>): string {
  if (ACTIONS[action].hasSender) return `${action} from ${peer}`;
  return mode ? `${action} ${mode}` : action;
}
