// A learner after UPTODATE: `Follower.processPacket`, `Observer.processPacket` and the logging thread.
import { withPending } from '../membership/adoption.js';
import type { Packet } from '../server/replica.js';
import type { Learner } from '../server/roles.js';
import { type Zxid, zxidToHex } from '../server/zxid.js';
import { applied, logged, memoryOf, withMemory } from './database.js';
import { exited, intakeOf, type LearnerStep, withIntake, withPendingQueued } from './intake.js';
import type { ReplicationEvent } from './step.js';

export function zxidOf(packet: Packet): Zxid | undefined {
  if ('write' in packet) return packet.write.zxid;
  return 'zxid' in packet ? packet.zxid : undefined;
}

export function packetRead(packet: Packet): ReplicationEvent {
  const zxid = zxidOf(packet);
  return { kind: 'packet-read', type: packet.type, ...(zxid !== undefined && { zxid: zxidToHex(zxid) }) };
}

export function readWhileServing(before: Learner, packet: Packet): LearnerStep {
  const event = packetRead(packet);
  const learner =
    'write' in packet ? withPendingQueued(withIntake(before, { pending: [packet.write] })) : before;
  if (packet.type === 'PROPOSAL') return { view: withPending(learner, packet.config), event };
  if (packet.type !== 'COMMIT' && packet.type !== 'INFORM') return { view: learner, event };
  const zxid = packet.type === 'COMMIT' ? packet.zxid : packet.write.zxid;
  return commitEach(withIntake(learner, { activates: packet.activates }), [zxid], event);
}

/** `FollowerZooKeeperServer.commit`. No write waits for its own logging before it is applied. */
export function commitEach(
  before: Learner,
  zxids: readonly Zxid[],
  event: LearnerStep['event'],
): LearnerStep {
  let learner = before;
  for (const zxid of zxids) {
    const [oldest, ...uncommitted] = intakeOf(learner).uncommitted;
    if (!oldest) continue;
    if (oldest.zxid !== zxid) return exited(learner, 'commit-skips');
    learner = applied(withIntake(learner, { uncommitted }), [oldest], true);
  }
  return { view: learner, event };
}

/** `SyncRequestProcessor`, and for a follower `SendAckRequestProcessor`. */
export function logNext(learner: Learner): LearnerStep {
  const [write, ...queue] = memoryOf(learner).queue;
  return {
    view: withIntake(logged(withMemory(learner, { queue }), [write]), {}),
    event: { kind: 'logged', zxid: zxidToHex(write.zxid) },
    acks: learner.state === 'FOLLOWING' ? [write.zxid] : [],
  };
}
