// The whole ensemble with its network, and no reduction: what traces, scenarios and simulations run on.
import { failsToLead } from '../connections/faults.js';
import { type Connections, noConnections } from '../connections/state.js';
import { configuredDisks } from '../membership/change.js';
import { fixedGrantee } from '../oracle/policy.js';
import { diskWithGrant } from '../oracle/verifier.js';
import { withFirstFiles } from '../replication/database.js';
import { pastWrites } from '../replication/past.js';
import { sameValue } from '../server/canonical-key.js';
import type { Disk } from '../server/disk.js';
import { type ServerId, serverIds } from '../server/ensemble.js';
import { downServer, isRunning, type Server, type View } from '../server/server.js';
import { compareCandidates, type Envelope } from '../server/vote.js';
import { ACTIONS, type Action, isAllowed, losesOwnMessages, type Move, type Step } from './action.js';
import { extendHistory, type History, NO_HISTORY, withEstablished } from './history.js';
import { resume } from './lifecycle.js';
import { deliveryMove, handshakeMoves, ownMoves } from './moves.js';
import { withOracleMoves } from './oracle-moves.js';
import { withLinkEnded } from './replication.js';
import { afterRestartOf, mayRestart, restartMoves } from './rolling.js';
import { type Budgets, type Conditions, NO_FAULTS, type Setup } from './setup.js';
import { connectionsAfter, faultMoves, resumeConnections, trafficMoves, withTcpTimers } from './tcp-moves.js';
import { upgradeMoves } from './upgrade.js';

export interface Cluster {
  readonly servers: readonly Server[];
  /** Sent and not yet delivered, oldest first. On `any`, a message is not queued behind its own copy. */
  readonly inFlight: readonly Envelope[];
  /** On `any`: every message that was ever sent, which can be delivered again and in any order. */
  readonly everSent: readonly Envelope[];
  /** On `tcp`, in place of those two. */
  readonly connections?: Connections;
  readonly history: History;
  readonly spent: Budgets;
  /** Only `resume` steps have been taken. */
  readonly pristine: boolean;
}

/** A step with the states on either side of it. */
export interface Transition {
  readonly action: Action;
  readonly step: Step;
  readonly before: Cluster;
  readonly after: Cluster;
}

/** Every server is down. The disks are in id order. */
export function coldCluster(setup: Setup, disks: readonly Disk[]): Cluster {
  const first = firstDisks(setup, disks);
  const servers = setup.ids.map((id, index) => downServer(id, first[index]));
  const cold = { servers, inFlight: [], everSent: [], history: NO_HISTORY, spent: NO_FAULTS, pristine: true };
  return setup.network === 'tcp' ? { ...cold, connections: noConnections(setup.ids) } : cold;
}

/** The disks of a start, with the files that its depth, its change of membership and its oracle give them. */
export function firstDisks(
  { ensemble, until, committed, change, oraclePolicy }: Conditions,
  disks: readonly Disk[],
): readonly Disk[] {
  const past = until === 'replicated' && pastWrites([committed, ...disks.map(({ zxid }) => zxid)]);
  const filled = past ? disks.map((disk) => withFirstFiles(disk, past)) : disks;
  if (change) return configuredDisks(change, filled);
  const grantee = fixedGrantee(oraclePolicy);
  if (grantee === undefined) return filled;
  return serverIds(ensemble).map((id, at) => diskWithGrant(filled[at], id === grantee));
}

export function serverOf(cluster: Cluster, id: ServerId): Server | undefined {
  return cluster.servers.find(({ view }) => view.id === id);
}

/** What the network can hand over now. */
export function deliverable(cluster: Cluster, setup: Setup): readonly Envelope[] {
  if (setup.network === 'any') return cluster.everSent;
  const heads: Envelope[] = [];
  for (const envelope of cluster.inFlight)
    if (!heads.some((head) => sameLink(head, envelope))) heads.push(envelope);
  return heads;
}

/** Everything that one server can do next, whatever the budgets. */
export function movesOf(cluster: Cluster, server: Server, setup: Setup): Move[] {
  return movesWith(deliverable(cluster, setup), cluster, server, setup);
}

function movesWith(envelopes: readonly Envelope[], cluster: Cluster, server: Server, setup: Setup): Move[] {
  const { view } = server;
  const mail = isRunning(view) ? envelopes.filter(({ to }) => to === view.id) : [];
  return [
    ...mail.map(({ message }) => deliveryMove(server, message, setup.contextOf(view))),
    ...movesBesidesDeliveries(cluster, server, setup),
  ];
}

/** For those who pick a message themselves: a long run has too many deliveries to list at every step. */
export function movesBesidesDeliveries(cluster: Cluster, server: Server, setup: Setup): Move[] {
  const { view } = server;
  if (setup.down.includes(view.id)) return [];
  const leader = serverOf(cluster, view.proposal.leader)?.view;
  const offered = serverMoves(server, leader, setup);
  const moves = setup.ensemble.oracle ? offered.filter((move) => isAllowed(move, viewsOf(cluster))) : offered;
  const { connections } = cluster;
  if (setup.upgrade) return [...moves, ...upgradeMoves(view, viewsOf(cluster), setup)];
  if (!connections)
    return moves.filter(
      ({ action }) => action.action !== 'restart' || mayRestart(view.id, viewsOf(cluster), setup),
    );
  const hasPort = !failsToLead(connections, view) && !(leader && failsToLead(connections, leader));
  const possible = hasPort
    ? moves
    : moves.filter(({ action }) => !['handshake', 'replication'].includes(ACTIONS[action.action].part));
  return [
    ...trafficMoves(server, cluster.servers, connections, setup),
    ...withTcpTimers(possible, server, connections, setup),
    ...faultMoves(server, connections),
  ];
}

/**
 * The one list of what a server can do without a message, for the cluster and for the search alike. With no
 * `leader`, a learner's joint steps are left out. A restart must also wait for `mayRestart`, which reads
 * every server, and a move that has a guard must pass it.
 */
export function serverMoves(server: Server, leader: View | undefined, setup: Setup): Move[] {
  const { view } = server;
  return [
    ...handshakeMoves(view, leader, setup.contextOf(leader ?? view)),
    ...withOracleMoves(withLinkEnded(ownMoves(server, setup.contextOf(view)), view, leader), server, setup),
    ...restartMoves(server, setup),
  ];
}

/** Null if the action is not possible now. Keeping `spent` within a budget is the caller's business. */
export function perform(cluster: Cluster, action: Action, setup: Setup): Transition | null {
  const server = serverOf(cluster, action.server);
  if (!server) return null;
  if (action.action === 'resume') return performResume(cluster, server, action, setup);
  const { message } = action;
  // A long run has sent many messages, and only this one needs a move.
  const sent =
    message &&
    deliverable(cluster, setup).findLast((mail) => sameEnvelope(mail, { to: action.server, message }));
  const moves = movesWith(sent ? [sent] : [], cluster, server, setup);
  const move = moves.find((candidate) => sameAction(candidate.action, action));
  return move ? takeMove(cluster, move, setup) : null;
}

export function takeMove(before: Cluster, { action, fault, take }: Move, setup: Setup): Transition {
  const step = take();
  const after: Cluster = {
    servers: withServers(
      action.action === 'restart' ? withoutServer(before, action.server, setup) : before,
      step,
    ),
    ...carry(before, action, step, setup),
    history: extendHistory(before.history, step),
    spent: fault ? { ...before.spent, [fault]: before.spent[fault] + 1 } : before.spent,
    pristine: false,
  };
  return { action, step, before, after };
}

/** The ensemble's past can be assumed only before anything else happens, and has one leader. */
function performResume(before: Cluster, server: Server, action: Action, setup: Setup): Transition | null {
  const leader = serverOf(before, action.peer ?? Number.NaN)?.view;
  const [past] = before.history.established;
  if (!leader || !before.pristine || isRunning(server.view) || setup.down.includes(action.server))
    return null;
  if (past && past.leader !== leader.id) return null;
  const members = setup.change
    ? serverIds(setup.change.from).filter((id) => !setup.down.includes(id))
    : setup.ids;
  if (!members.includes(action.server) || !members.includes(leader.id)) return null;
  const lost = setup.down.includes(leader.id);
  const views = viewsOf(before).filter(({ id }) => members.includes(id));
  const step = resume(server, { leader: leader.id, lost, members: views }, setup.contextOf(server.view));
  // Of that leader's log, only what was committed is known to have been there when it was established.
  const entry = {
    epoch: leader.disk.currentEpoch,
    leader: leader.id,
    log: { base: setup.committed, writes: [] },
  };
  const history = past ? before.history : withEstablished(before.history, entry);
  const connections =
    before.connections && resumeConnections(before.connections, action.server, before.servers, setup);
  const after = {
    ...before,
    servers: withServers(before, step),
    history,
    ...(connections && { connections }),
  };
  return { action, step, before, after };
}

function viewsOf({ servers }: Cluster): View[] {
  return servers.map(({ view }) => view);
}

function withoutServer(cluster: Cluster, id: ServerId, setup: Setup): Cluster {
  const views = viewsOf(cluster);
  return { ...cluster, servers: cluster.servers.map((server) => afterRestartOf(id, server, views, setup)) };
}

function withServers({ servers }: Cluster, step: Step): Server[] {
  return servers.map(
    (server) => [step.server, step.peer].find((next) => next?.view.id === server.view.id) ?? server,
  );
}

function carry(
  before: Cluster,
  action: Action,
  step: Step,
  setup: Setup,
): Pick<Cluster, 'inFlight' | 'everSent' | 'connections'> {
  const { server: to, message } = action;
  let { inFlight, everSent } = before;
  if (before.connections)
    return { inFlight, everSent, connections: connectionsAfter(before.connections, step, setup) };
  // The operator has waited until everyone serves, and by then the links have run empty.
  if (setup.upgrade && action.action === 'restart') [inFlight, everSent] = [[], []];
  else if (losesOwnMessages(step.event)) {
    const survives = (envelope: Envelope): boolean => envelope.to !== to || envelope.message.from !== to;
    [inFlight, everSent] = [inFlight.filter(survives), everSent.filter(survives)];
  }
  const delivered = message ? inFlight.findIndex((envelope) => sameEnvelope(envelope, { to, message })) : -1;
  if (delivered >= 0) inFlight = inFlight.toSpliced(delivered, 1);
  const sent = step.sent.filter((envelope) => !setup.down.includes(envelope.to));
  return setup.network === 'fifo'
    ? { inFlight: inFlight.concat(sent), everSent }
    : { inFlight: withNew(inFlight, sent), everSent: withNew(everSent, sent) };
}

/** The same list if nothing is new, so that the states of a long run share it. */
function withNew(list: readonly Envelope[], sent: readonly Envelope[]): readonly Envelope[] {
  const fresh: Envelope[] = [];
  for (const envelope of sent) {
    const isSame = (other: Envelope): boolean => sameEnvelope(other, envelope);
    if (!fresh.some(isSame) && !list.findLast(isSame)) fresh.push(envelope);
  }
  return fresh.length > 0 ? list.concat(fresh) : list;
}

export function sameLink(a: Envelope, b: Envelope): boolean {
  return a.to === b.to && a.message.from === b.message.from;
}

export function sameEnvelope(a: Envelope, b: Envelope): boolean {
  const [left, right] = [a.message, b.message];
  return (
    sameLink(a, b) &&
    left.round === right.round &&
    left.state === right.state &&
    compareCandidates(left, right) === 0 &&
    sameValue(left.config, right.config)
  );
}

export function sameAction(a: Action, b: Action): boolean {
  if (a.action !== b.action || a.server !== b.server || a.peer !== b.peer || a.mode !== b.mode) return false;
  if (!a.message || !b.message) return a.message === b.message;
  return sameEnvelope({ to: a.server, message: a.message }, { to: b.server, message: b.message });
}
