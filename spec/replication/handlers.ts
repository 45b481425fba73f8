// The leader's end of each link, and what is on its way along it.
import { withSession } from '../handshake/epochs.js';
import type { ServerId } from '../server/ensemble.js';
import type { Broadcast, Handler, Packet } from '../server/replica.js';
import { isAttached, isLeader, type Leader } from '../server/roles.js';
import type { View } from '../server/server.js';
import { counterOf, type Zxid } from '../server/zxid.js';

const NO_BROADCAST: Broadcast = { handlers: [], toBeApplied: [], misread: [] };

export function broadcastOf({ session }: Leader): Broadcast {
  return session.broadcast ?? NO_BROADCAST;
}

/** Drops the ACKs that can no longer change anything, and the closed handlers that have none left. */
export function withBroadcast(leader: Leader, changes: Partial<Broadcast>): Leader {
  const broadcast = { ...broadcastOf(leader), ...changes };
  const handlers = broadcast.handlers
    .map((handler) => withoutIdleAcks(handler, leader))
    .filter(({ isClosed, acks }) => !isClosed || acks.length > 0)
    .sort((a, b) => a.id - b.id);
  return withSession(leader, { broadcast: { ...broadcast, handlers } });
}

function withoutIdleAcks(handler: Handler, { session }: Leader): Handler {
  const { id, phase, acks, isClosed } = handler;
  const isWanted = (zxid: Zxid): boolean =>
    session.outstanding.some((entry) => entry.write.zxid === zxid && !entry.acks.includes(id));
  // Whatever comes first is taken for the ACK of NEWLEADER.
  const isFirst = (at: number): boolean => at === 0 && phase === 'syncing';
  const kept = acks.filter((zxid, at) => isFirst(at) || (counterOf(zxid) > 0 && isWanted(zxid)));
  // A closed connection's only has to be read before the ACKs behind it, which nothing can delay.
  if (isClosed && phase === 'syncing' && session.phase === 'established')
    return { ...handler, phase: 'serving', acks: kept.slice(1) };
  return kept.length === acks.length ? handler : { ...handler, acks: kept };
}

/** The handler of the learner's present connection, if its leader is still there. */
export function handlerFor(learner: View, leader: View | undefined): Handler | undefined {
  if (!leader || !isLeader(leader) || !isAttached(learner, leader)) return undefined;
  return broadcastOf(leader).handlers.find(({ id, isClosed }) => id === learner.id && !isClosed);
}

export function withHandler(leader: Leader, before: Handler, changes: Partial<Handler>): Leader {
  const handlers = broadcastOf(leader).handlers.map((one) => (one === before ? { ...one, ...changes } : one));
  return withBroadcast(leader, { handlers });
}

/** `Leader.sendPacket` and `sendObserverPacket`. */
export function sentToAll(leader: Leader, toFollowers: Packet, toObservers?: Packet): Leader {
  const handlers = broadcastOf(leader).handlers.map((handler) => {
    const packet = handler.observes ? toObservers : toFollowers;
    return packet && !handler.isClosed ? { ...handler, packets: [...handler.packets, packet] } : handler;
  });
  return withBroadcast(leader, { handlers });
}

/** What the learner has not read is lost. What it has sent may still arrive. */
export function withLinkClosed(leader: Leader, learner: ServerId): Leader {
  const handlers = broadcastOf(leader).handlers.map(
    (handler): Handler => (handler.id === learner ? { ...handler, packets: [], isClosed: true } : handler),
  );
  return withBroadcast(leader, { handlers });
}
