// An ensemble that was established before the run, at the depth `replicated`.
import { withSession } from '../handshake/epochs.js';
import type { Handler, Packet } from '../server/replica.js';
import { isLeader, isLearner } from '../server/roles.js';
import type { View } from '../server/server.js';
import { epochOf } from '../server/zxid.js';
import { filesOf, memoryOf, rebuilt, withFiles } from './database.js';
import { withBroadcast } from './handlers.js';
import { NEW_INTAKE } from './intake.js';
import { committedPackets } from './leader.js';
import type { ReplicationContext } from './step.js';

/** Each server has applied all of its log. What a learner lacks of its leader's is on its way to it. */
export function withResumedData(view: View, learners: readonly View[], context: ReplicationContext): View {
  const loaded = { ...rebuilt(view), lastZxid: view.lastZxid };
  if (isLearner(loaded)) return withSession(loaded, { intake: { ...NEW_INTAKE, stage: 'serving' } });
  if (!isLeader(loaded)) return loaded;
  const { writes } = memoryOf(loaded);
  const handlers = learners.map(({ id, disk }): Handler => {
    const observes = !context.quorum.voters.includes(id);
    const packets = writes
      .filter(({ zxid }) => zxid > disk.zxid)
      .flatMap((write): Packet[] =>
        observes ? [{ type: 'INFORM', write }] : committedPackets(write, loaded),
      );
    return { id, observes, phase: 'serving', packets, acks: [] };
  });
  // It took a snapshot of the earlier epochs as it began to lead.
  const earlier = writes.filter(({ zxid }) => epochOf(zxid) < loaded.session.epoch);
  const files = filesOf(loaded.disk);
  const snapshot = { zxid: earlier.at(-1)?.zxid ?? 0n, writes: earlier };
  const isTaken = context.rules.snapshotsBeforeLeading() && snapshot.zxid > (files.snapshot?.zxid ?? 0n);
  const disk = isTaken ? withFiles(loaded.disk, { ...files, snapshot }) : loaded.disk;
  return withBroadcast({ ...loaded, disk }, { handlers });
}
