import type { Disk } from '../../../spec/server/disk.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Memory } from '../../../spec/server/replica.js';
import type { View } from '../../../spec/server/server.js';
import { type Session, SYNC_TASKS } from '../../../spec/server/session.js';
import { NOBODY } from '../../../spec/server/vote.js';
import { counterOf } from '../../../spec/server/zxid.js';

const DECIDED = 1e9;
const ROUND = 1e6;
const LEADER_PHASES = ['epoch-reports', 'epoch-acks', 'new-leader-acks', 'established'];
const LEARNER_PHASES = [
  'connecting',
  'reported',
  'accepted',
  'repeated',
  'acked',
  'syncing',
  'serving',
  'refused',
];
const INTAKE_STAGES = { header: 0, diff: 1, trunc: 1, snap: 1, 'new-leader': 2, serving: 3 };

/** How far a server has come. It only orders a search, so a wrong guess costs time and nothing else. */
export function progressOf(view: View, ids: readonly ServerId[]): number {
  // An orphaned or deserted server has its election yet to come.
  if (view.state === 'DOWN' || view.session?.phase === 'orphaned' || view.session?.deserted) return 0;
  if (view.state !== 'LOOKING') return DECIDED + handshakeProgress(view);
  const { leader, zxid, peerEpoch } = view.proposal;
  const rank =
    leader === NOBODY
      ? 0
      : (peerEpoch % 32) * 2 ** 14 + (counterOf(zxid) % 512) * 32 + ids.indexOf(leader) + 1;
  return view.round * ROUND + rank;
}

function handshakeProgress({ session, disk, memory }: View): number {
  if (!session) return 0;
  if (memory) return replicationProgress(session, disk, memory);
  const logged = disk.log.writes.length;
  if (session.role === 'learner') {
    const tasksDone = session.phase === 'syncing' ? SYNC_TASKS.length - Object.keys(session.plan).length : 0;
    return LEARNER_PHASES.indexOf(session.phase) * 16 + tasksDone + logged;
  }
  const acks = session.outstanding.reduce((sum, entry) => sum + entry.acks.length, 0);
  const heard = session.counted.length + session.connected.length + acks;
  return (LEADER_PHASES.indexOf(session.phase) + session.committed.writes.length) * 32 + heard + logged;
}

/** A packet that is read leaves the leader and reaches a learner, so it has to count for more there. */
function replicationProgress(session: Session, { files }: Disk, { writes, queue }: Memory): number {
  const data = 4 * ((files?.log.length ?? 0) + writes.length) + 2 * queue.length;
  if (session.role === 'learner') {
    const { stage = 'header', tasks = [], pending = [], noted = [] } = session.intake ?? {};
    const read = INTAKE_STAGES[stage] * 16 - 2 * tasks.length + pending.length + noted.length;
    return LEARNER_PHASES.indexOf(session.phase) * 32 + read + data;
  }
  const { handlers = [] } = session.broadcast ?? {};
  const acks = session.outstanding.reduce((sum, entry) => sum + 1 + entry.acks.length, 0);
  const heard =
    session.counted.length +
    session.connected.length +
    handlers.filter(({ phase }) => phase !== 'syncing').length;
  return (LEADER_PHASES.indexOf(session.phase) + session.committed.writes.length) * 32 + heard + acks + data;
}
