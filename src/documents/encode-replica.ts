import { filesOf } from '../../spec/replication/database.js';
import { zxidOf } from '../../spec/replication/learner-serving.js';
import type { Entry, Handler, Packet } from '../../spec/server/replica.js';
import { isLeader, isLearner } from '../../spec/server/roles.js';
import type { View } from '../../spec/server/server.js';
import { zxidToHex } from '../../spec/server/zxid.js';
import type { TraceLink, TraceReplica } from './trace-schema.js';

/** What a server holds at the depth `replicated`. */
export function encodeReplica(view: View): TraceReplica {
  const { memory } = view;
  const { log, snapshot } = filesOf(view.disk);
  const broadcast = isLeader(view) ? view.session.broadcast : undefined;
  const lists = {
    committedLog: memory?.committedLog,
    queue: memory?.queue,
    lateQueue: memory?.lateQueue,
    pending: isLearner(view) ? view.session.intake?.pending : undefined,
    toBeApplied: broadcast?.toBeApplied,
  };
  return {
    log: zxidsOf(log),
    snapshot: snapshot && { zxid: zxidToHex(snapshot.zxid), writes: zxidsOf(snapshot.writes) },
    ...(memory && { memory: zxidsOf(memory.writes) }),
    ...Object.fromEntries(
      Object.entries(lists).flatMap(([name, list]) => (list?.length ? [[name, zxidsOf(list)]] : [])),
    ),
    ...(broadcast?.handlers.length && { links: broadcast.handlers.map(encodeLink) }),
  };
}

function zxidsOf(entries: readonly Entry[]): string[] {
  return entries.map(({ zxid }) => zxidToHex(zxid));
}

function encodeLink({ id, packets, acks, isClosed }: Handler): TraceLink {
  return {
    learner: id,
    packets: packets.map(encodePacket),
    acks: acks.map(zxidToHex),
    ...(isClosed && { closed: true }),
  };
}

export function encodePacket(packet: Packet): TraceLink['packets'][number] {
  const zxid = zxidOf(packet);
  return { type: packet.type, ...(zxid !== undefined && { zxid: zxidToHex(zxid) }) };
}
