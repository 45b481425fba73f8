// The Informal Trace Format of Apalache and Quint (Apalache's ADR-015). Those tools are typed, so a
// variable has one shape in every state, and what may be absent is a variant: Some or None.
import { zxidFromHex } from '../../../spec/server/zxid.js';
import type {
  Trace,
  TraceConfiguration,
  TraceHost,
  TraceMessage,
  TraceReplica,
  TraceServer,
  TraceStep,
} from '../../documents/trace-schema.js';
import { fullStepsOf, openingOf, type State } from '../../ensemble/wording/full-steps.js';
import { rulesByStep } from '../../ensemble/wording/server-rules.js';
import { headingOf } from '../../render/phrases.js';

type Value = boolean | string | readonly Value[] | Fields;
type Fields = { readonly [field: string]: Value };

export interface Itf {
  readonly '#meta': Readonly<Record<string, string>>;
  readonly vars: readonly string[];
  readonly states: readonly object[];
  readonly loop?: number;
}

/** State 0 is the start, and state N follows step N. So a cycle leaves state `loop`, and ends in its like. */
export function traceToItf(trace: Trace): Itf {
  const fullSteps = fullStepsOf(trace);
  const isDetailed = fullSteps.every(({ after }) => after.servers.every(({ disk }) => disk));
  const [hasChange, isTcp] = [trace.config.change !== undefined, trace.config.network === 'tcp'];
  const rules = rulesByStep(trace);
  const whole = (server: TraceServer): Fields => ({
    ...serverValue(server, isDetailed),
    ...(trace.config.until === 'replicated' && { replica: option(server.replica, replicaValue) }),
    ...(hasChange && {
      config: option(server.config, configValue),
      pending: option(server.pending, configValue),
    }),
  });
  const state = (index: number, { servers, hosts }: State, step?: TraceStep): object => ({
    '#meta': { index, ...(step?.reason && { reason: step.reason }) },
    servers: map(
      servers.map((server, lane) => [
        server.id,
        { ...whole(server), ...(rules && { rules: rules[index][lane] }) },
      ]),
    ),
    step: option(step, (taken) => ({
      ...stepValue(taken),
      ...(hasChange && { config: option(taken.message?.config, configValue) }),
    })),
    ...(isTcp && { connections: map(hosts.map((host) => [host.id, hostValue(host)])) }),
  });
  return {
    '#meta': { format: 'ITF', source: 'flecheck', description: headingOf(trace).title },
    vars: ['servers', 'step', ...(isTcp ? ['connections'] : [])],
    states: [
      state(0, openingOf(trace)),
      ...fullSteps.map(({ after, step }, at) => state(at + 1, after, step)),
    ],
    ...(trace.loop !== undefined && { loop: trace.loop }),
  };
}

function serverValue(server: TraceServer, isDetailed: boolean): Fields {
  const { state, round, leader, disk, recvset = [], outOfElection = [] } = server;
  const outline = { state, round: int(round), leader: option(leader, int) };
  if (!isDetailed || !disk) return outline;
  const tally = (votes: readonly TraceMessage[]): Value =>
    map(votes.map((vote) => [vote.from, voteValue(vote)]));
  return {
    ...outline,
    zxid: option(server.zxid, zxid),
    peerEpoch: option(server.peerEpoch, int),
    waiting: server.waiting ?? false,
    recvset: tally(recvset),
    outOfElection: tally(outOfElection),
    lastZxid: zxid(server.lastZxid ?? disk.zxid),
    disk: {
      zxid: zxid(disk.zxid),
      currentEpoch: int(disk.currentEpoch),
      acceptedEpoch: int(disk.acceptedEpoch),
      base: zxid(disk.base),
      writes: disk.writes.map(zxid),
    },
    phase: option(server.phase, String),
    epoch: option(server.epoch, int),
  };
}

function replicaValue({ log, snapshot, links = [], ...lists }: TraceReplica): Value {
  const names = ['memory', 'committedLog', 'queue', 'lateQueue', 'pending', 'toBeApplied'] as const;
  return {
    log: log.map(zxid),
    snapshot: option(snapshot, (one) => ({ zxid: zxid(one.zxid), writes: one.writes.map(zxid) })),
    ...Object.fromEntries(names.map((name) => [name, (lists[name] ?? []).map(zxid)])),
    links: links.map(({ learner, packets, acks, closed = false }) => ({
      learner: int(learner),
      packets: packets.map((packet) => ({ kind: packet.type, zxid: option(packet.zxid, zxid) })),
      acks: acks.map(zxid),
      closed,
    })),
  };
}

function stepValue({ action, server, peer, mode, message }: TraceStep): Fields {
  return {
    action,
    server: int(server),
    peer: option(peer, int),
    mode: option(mode, String),
    message: option(message, voteValue),
  };
}

function configValue({ version, voters, observers }: TraceConfiguration): Value {
  return {
    version: zxid(version),
    voters: { '#set': voters.map(int) },
    observers: { '#set': observers.map(int) },
  };
}

function hostValue({ recvqueue = [], cannotBind = false, links }: TraceHost): Value {
  return {
    recvqueue: recvqueue.map(voteValue),
    cannotBind,
    links: map(links.map((link) => [link.to, linkValue(link)])),
  };
}

function linkValue(link: TraceHost['links'][number]): Value {
  const { socket, dialling = false, blocked = false, queue = [], wire = [], last } = link;
  const messages = { queue: queue.map(voteValue), wire: wire.map(voteValue), last: option(last, voteValue) };
  return { socket, dialling, blocked, ...messages };
}

function voteValue(vote: TraceMessage): Value {
  return {
    from: int(vote.from),
    state: vote.state,
    leader: option(vote.leader, int),
    zxid: option(vote.zxid, zxid),
    peerEpoch: option(vote.peerEpoch, int),
    round: int(vote.round),
  };
}

function int(value: number | bigint): Value {
  return { '#bigint': String(value) };
}

function zxid(hex: string): Value {
  return int(zxidFromHex(hex));
}

function map(entries: readonly (readonly [number, Value])[]): Value {
  return { '#map': entries.map(([id, value]) => [int(id), value]) };
}

function option<T>(value: T | null | undefined, encode: (value: T) => Value): Value {
  return value === null || value === undefined
    ? { tag: 'None', value: { '#tup': [] } }
    : { tag: 'Some', value: encode(value) };
}
