import type { ServerId } from '../../../spec/server/ensemble.js';
import type { View } from '../../../spec/server/server.js';
import { SYNC_TASKS } from '../../../spec/server/session.js';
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

/** How far a server has come. It only orders a search, so a wrong guess costs time and nothing else. */
export function progressOf(view: View, ids: readonly ServerId[]): number {
  if (view.state === 'DOWN' || view.session?.phase === 'orphaned') return 0;
  if (view.state !== 'LOOKING') return DECIDED + handshakeProgress(view);
  const { leader, zxid, peerEpoch } = view.proposal;
  const rank =
    leader === NOBODY
      ? 0
      : (peerEpoch % 32) * 2 ** 14 + (counterOf(zxid) % 512) * 32 + ids.indexOf(leader) + 1;
  return view.round * ROUND + rank;
}

function handshakeProgress({ session, disk }: View): number {
  if (!session) return 0;
  const logged = disk.log.writes.length;
  if (session.role === 'learner') {
    const tasksDone = session.phase === 'syncing' ? SYNC_TASKS.length - Object.keys(session.plan).length : 0;
    return LEARNER_PHASES.indexOf(session.phase) * 16 + tasksDone + logged;
  }
  const acks = session.outstanding.reduce((sum, entry) => sum + entry.acks.length, 0);
  const heard = session.counted.length + session.connected.length + acks;
  return (LEADER_PHASES.indexOf(session.phase) + session.committed.writes.length) * 32 + heard + logged;
}
