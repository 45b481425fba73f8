// The spec's handshake has joint steps and no packets. This says which packets real servers send in each step.
import type { ActionName } from '../../../../spec/cluster/action.js';
import { serverOf, type Transition } from '../../../../spec/cluster/cluster.js';
import { broadcastOf } from '../../../../spec/replication/handlers.js';
import { zxidOf } from '../../../../spec/replication/learner-serving.js';
import type { Log } from '../../../../spec/server/disk.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { isAttached, isLeader, isLearner, type Leader, type Learner } from '../../../../spec/server/roles.js';
import type { View } from '../../../../spec/server/server.js';
import type { SyncMode } from '../../../../spec/server/session.js';
import { describeZxid, makeZxid, type Zxid, zxidFromHex } from '../../../../spec/server/zxid.js';
import type { Packet, PacketType } from '../servers/packets.js';
import type { SentPacket } from '../servers/real-ensemble.js';

/** These belong to sessions and to keeping a connection alive. */
const NOT_COMPARED: readonly PacketType[] = ['PING', 'REVALIDATE'];
/** No learner reads the zxid of an UPTODATE, nor since 3.4.11 that of a DIFF. */
const WITHOUT_ZXID: readonly PacketType[] = ['UPTODATE', 'DIFF'];
const EPOCH_ACTIONS: readonly ActionName[] = ['report-epoch', 'answer-epoch'];

/** `past` is the whole history from before the run. */
export function entriesOf({ base, writes }: Log, past: readonly Zxid[]): Zxid[] {
  return [...past.filter((zxid) => zxid <= base), ...writes.map(({ zxid }) => zxid)];
}

export function isCompared({ type }: Packet): boolean {
  return !NOT_COMPARED.includes(type);
}

export function packetText({ type, zxid, currentEpoch, to }: SentPacket): string {
  const epoch = currentEpoch === undefined ? '' : ` with currentEpoch ${currentEpoch}`;
  return `${type}${WITHOUT_ZXID.includes(type) ? '' : ` ${describeZxid(zxid)}`}${epoch} to ${to}`;
}

/** The ACK of a logged write is not among them: it is expected as the logging thread is let go. */
export function packetsOf(transition: Transition, past: readonly Zxid[]): SentPacket[] {
  const { step, after } = transition;
  const { view } = step.server;
  const views = after.servers.map((server) => server.view);
  const leader = (step.peer ?? step.server).view;
  const toLeader = (type: PacketType, zxid: Zxid, more?: Partial<Packet>): SentPacket[] =>
    view.id === view.proposal.leader
      ? []
      : [{ from: view.id, to: view.proposal.leader, type, zxid, ...more }];

  if (step.event.kind === 'decided' && views.some(({ id }) => id === view.proposal.leader)) {
    const type = view.state === 'OBSERVING' ? 'OBSERVERINFO' : 'FOLLOWERINFO';
    return toLeader(type, makeZxid(view.disk.acceptedEpoch, 0));
  }
  if (view.disk.files && !EPOCH_ACTIONS.includes(transition.action.action)) return finerPacketsOf(transition);
  if (!isLeader(leader)) return [];
  const first = makeZxid(leader.session.epoch, 0);
  const attached = views.filter((other): other is Learner => isLearner(other) && isAttached(other, leader));
  const synced = attached.filter(({ session }) => ['syncing', 'serving'].includes(session.phase));
  const followers = synced.filter(({ state }) => state === 'FOLLOWING');
  const observers = synced.filter(({ state }) => state === 'OBSERVING');
  const toEach = (learners: readonly { id: ServerId }[], type: PacketType, zxid: Zxid): SentPacket[] =>
    learners.map(({ id }) => ({ from: leader.id, to: id, type, zxid }));

  const { event } = step;
  const isOwnStep = view.id === leader.id;
  switch (event.kind) {
    case 'epoch-reported':
      if (event.result === 'waiting') return [];
      return toEach(event.result === 'fixed' ? attached : isOwnStep ? [] : [view], 'LEADERINFO', first);
    case 'epoch-answered': {
      const currentEpoch = event.result === 'repeated' ? -1 : view.disk.currentEpoch;
      return event.result === 'refused' ? [] : toLeader('ACKEPOCH', view.lastZxid, { currentEpoch });
    }
    case 'synced': {
      const learner = transition.before.servers.find((server) => server.view.id === view.id)?.view ?? view;
      const packets = [...syncPackets(leader, learner, event.mode, past), ['NEWLEADER', first] as const];
      return packets.flatMap(([type, zxid]) => toEach([view], type, zxid));
    }
    case 'epoch-stored':
      return toLeader('ACK', first);
    case 'new-leader-acked':
      return toEach(event.late ? [view] : [], 'UPTODATE', first);
    case 'established':
      return toEach(
        synced.filter(({ session }) => !session.plan['ack-new-leader']),
        'UPTODATE',
        first,
      );
    case 'up-to-date':
      return toLeader('ACK', first);
    case 'proposed':
      return toEach(followers, 'PROPOSAL', zxidFromHex(event.zxid));
    case 'committed': {
      const zxid = zxidFromHex(event.zxid);
      return [...toEach(followers, 'COMMIT', zxid), ...toEach(observers, 'INFORM', zxid)];
    }
    default:
      return [];
  }
}

/** At the depth `replicated` the spec has the leader's packets itself: they are those that are new on its links. */
function finerPacketsOf({ before, after, step }: Transition): SentPacket[] {
  const { view } = step.server;
  const earlier = (id: ServerId): View => serverOf(before, id)?.view ?? view;
  const handlersOf = (one: View) => (isLeader(one) ? broadcastOf(one).handlers : []);
  const leader = (step.peer ?? step.server).view;
  const old = new Set(handlersOf(earlier(leader.id)).flatMap(({ packets }) => packets));
  const first = makeZxid(view.disk.acceptedEpoch, 0);
  // A leader from before the run has a handler even for a member that is not connected to it.
  const isConnected = ({ id }: { id: ServerId }): boolean => {
    const learner = serverOf(after, id)?.view;
    return learner !== undefined && isLearner(learner) && learner.session.intake !== undefined;
  };
  const down = handlersOf(leader)
    .filter(isConnected)
    .flatMap(({ id, packets }) =>
      packets
        .filter((packet) => !old.has(packet))
        .map((packet) => ({ from: leader.id, to: id, type: packet.type, zxid: zxidOf(packet) ?? first })),
    );
  const was = earlier(view.id);
  const unacked = (isLearner(was) && was.session.intake?.unacked) || [];
  const acks =
    { 'new-leader-ack-sent': [first], 'up-to-date': [first, ...unacked] }[step.event.kind as string] ?? [];
  return [
    ...down,
    ...acks.map((zxid) => ({ from: view.id, to: view.proposal.leader, type: 'ACK' as const, zxid })),
  ];
}

/** `LearnerHandler.syncFollower` and `Leader.startForwarding`. */
function syncPackets(
  { session }: Leader,
  learner: View,
  mode: SyncMode,
  past: readonly Zxid[],
): (readonly [PacketType, Zxid])[] {
  const history = entriesOf(session.committed, past);
  const common = history.findLast((zxid) => zxid <= learner.lastZxid) ?? session.committedZxid;
  const missing = mode === 'snap' ? [] : history.filter((zxid) => zxid > learner.lastZxid);
  const outstanding = learner.state === 'OBSERVING' ? [] : session.outstanding;
  const headers = {
    diff: ['DIFF', session.committedZxid],
    trunc: ['TRUNC', common],
    snap: ['SNAP', session.committedZxid],
  } as const;
  return [
    headers[mode],
    ...missing.flatMap((zxid) => [['PROPOSAL', zxid] as const, ['COMMIT', zxid] as const]),
    ...outstanding.map(({ write }) => ['PROPOSAL', write.zxid] as const),
  ];
}
