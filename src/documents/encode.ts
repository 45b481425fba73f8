// Between the spec's values and their JSON.
import type { Action } from '../../spec/cluster/action.js';
import type { Start } from '../../spec/cluster/start.js';
import type { Host, Link } from '../../spec/connections/state.js';
import type { MembershipChange } from '../../spec/membership/change.js';
import type { Configuration } from '../../spec/server/configuration.js';
import { type Disk, makeDisk } from '../../spec/server/disk.js';
import { type Ensemble, serverIds, sortIds } from '../../spec/server/ensemble.js';
import type { Server } from '../../spec/server/server.js';
import {
  type Candidate,
  EMPTY_CANDIDATE,
  MESSAGE_VERSION,
  NOBODY,
  type Notification,
  type Tally,
  type Vote,
} from '../../spec/server/vote.js';
import { zxidFromHex, zxidToHex } from '../../spec/server/zxid.js';
import { encodeReplica } from './encode-replica.js';
import type {
  Trace,
  TraceCandidate,
  TraceChange,
  TraceConfiguration,
  TraceDisk,
  TraceEnsemble,
  TraceHost,
  TraceMessage,
  TraceServer,
  TraceStep,
} from './trace-schema.js';

function encodeCandidate({ leader, zxid, peerEpoch }: Candidate): TraceCandidate {
  return {
    leader: leader === NOBODY ? null : leader,
    zxid: zxid === EMPTY_CANDIDATE.zxid ? null : zxidToHex(zxid),
    peerEpoch: peerEpoch === NOBODY ? null : peerEpoch,
  };
}

export function encodeVote(from: number, vote: Vote | Notification): TraceMessage {
  const config = 'config' in vote && vote.config && { config: encodeConfiguration(vote.config) };
  return { from, state: vote.state, ...encodeCandidate(vote), round: vote.round, ...config };
}

export function encodeMessage(message: Notification): TraceMessage {
  return encodeVote(message.from, message);
}

export function decodeMessage(message: TraceMessage): Notification {
  const { from, state, leader, zxid, peerEpoch, round, config } = message;
  return {
    from,
    leader: leader ?? NOBODY,
    zxid: zxid === null ? EMPTY_CANDIDATE.zxid : zxidFromHex(zxid),
    peerEpoch: peerEpoch ?? NOBODY,
    round,
    state,
    version: MESSAGE_VERSION,
    ...(config && { config: decodeConfiguration(config) }),
  };
}

export function encodeDisk({ zxid, currentEpoch, acceptedEpoch }: Disk): TraceDisk {
  return { zxid: zxidToHex(zxid), currentEpoch, acceptedEpoch };
}

export function encodeServer({ view, ballots }: Server): TraceServer {
  const { id, state, round, disk, session } = view;
  const tally = (votes: Tally): TraceMessage[] => [...votes].map(([from, vote]) => encodeVote(from, vote));
  return {
    id,
    state,
    round,
    ...encodeCandidate(state === 'LOOKING' ? view.proposal : view.currentVote),
    ...(state === 'LOOKING' && {
      waiting: ballots.wait === 'finalizing',
      recvset: tally(ballots.recvset),
      outOfElection: tally(ballots.outOfElection),
    }),
    lastZxid: zxidToHex(view.lastZxid),
    disk: {
      ...encodeDisk(disk),
      base: zxidToHex(disk.log.base),
      writes: disk.log.writes.map(({ zxid }) => zxidToHex(zxid)),
    },
    ...(disk.files && { replica: encodeReplica(view) }),
    ...(view.deaf && { deaf: true }),
    ...(session && { phase: session.phase }),
    ...(session?.role === 'leader' && session.phase !== 'epoch-reports' && { epoch: session.epoch }),
    ...(disk.granted && { granted: true }),
    ...(view.needOracle === false && { needOracle: false }),
    ...(disk.config && { config: encodeConfiguration(disk.config) }),
    ...(disk.pending && { pending: encodeConfiguration(disk.pending) }),
  };
}

export function decodeAction({ action, server, peer, mode, message }: TraceStep): Action {
  return { action, server, peer, mode, message: message && decodeMessage(message) };
}

/** Every server down, on the trace's disks. A server that has none listed has an empty one. */
export function decodeStart({ config }: Trace): Start {
  const ensemble = copyEnsemble(config);
  const disks = serverIds(ensemble).map((id) => {
    const disk = config.disks.find((listed) => listed.id === id);
    return disk ? makeDisk(zxidFromHex(disk.zxid), disk.currentEpoch, disk.acceptedEpoch) : makeDisk(0n);
  });
  const { network, until = 'elected', down = [], committed = '0x0' } = config;
  return {
    conditions: {
      ensemble,
      network,
      until,
      down,
      committed: zxidFromHex(committed),
      ...(config.change && { change: copyChange(config.change) }),
      ...(config.nextRules !== undefined && { upgrade: config.order ? { order: config.order } : {} }),
      ...(config.wildcardAddresses && { wildcardAddresses: true }),
      ...(config.oraclePolicy && { oraclePolicy: config.oraclePolicy }),
    },
    disks,
    prefix: [],
  };
}

export function encodeHost({ id, links, recvqueue, cannotBind }: Host): TraceHost {
  return {
    id,
    ...(recvqueue.length > 0 && { recvqueue: recvqueue.map(encodeMessage) }),
    ...(cannotBind && { cannotBind }),
    links: links.filter(isUsed).map(({ to, socket, dialling, blocked, queue, last, wire }) => ({
      to,
      socket,
      ...(dialling && { dialling }),
      ...(blocked && { blocked }),
      ...(queue && queue.length > 0 && { queue: queue.map(encodeMessage) }),
      ...(last && { last: encodeMessage(last) }),
      ...(wire.length > 0 && { wire: wire.map(encodeMessage) }),
    })),
  };
}

function isUsed({ dialling, blocked, queue, wire }: Link): boolean {
  return queue !== null || dialling || blocked || wire.length > 0;
}

/** An ensemble is plain data, so one copy serves both ways. Equal ensembles come out as equal values. */
export function copyEnsemble({ voters, observers, groups, oracle }: Ensemble): TraceEnsemble {
  return {
    voters: sortIds(voters),
    observers: sortIds(observers),
    ...(groups && { groups: groups.map(({ id, members }) => ({ id, members: [...members] })) }),
    ...(oracle && { oracle }),
  };
}

export function encodeConfiguration({ version, ensemble }: Configuration): TraceConfiguration {
  return { ...copyEnsemble(ensemble), version: zxidToHex(version) };
}

function decodeConfiguration(config: TraceConfiguration): Configuration {
  return { version: zxidFromHex(config.version), ensemble: copyEnsemble(config) };
}

export function copyChange({ by, from, to, joiners, order }: MembershipChange): TraceChange {
  return {
    ...{ by, from: copyEnsemble(from), to: copyEnsemble(to) },
    ...(joiners && { joiners }),
    ...(order && { order: [...order] }),
  };
}
