import { isMember, versionOf } from '../server/configuration.js';
import { isAttached, type Leader, type Learner } from '../server/roles.js';
import type { SyncMode, SyncTask } from '../server/session.js';
import { zxidToHex } from '../server/zxid.js';
import { ackEpoch, answerEpoch, inPhase, reportEpoch } from './epochs.js';
import type { HandshakeContext, HandshakeStep } from './step.js';
import { doSyncTask, owesOwnAck, readyTasks, storeLeaderEpoch, sync } from './sync.js';
import { ackWrite, appendLog, countsInBroadcast, nextLog, unackedWrite } from './writes.js';

export type HandshakeAction =
  'report-epoch' | 'answer-epoch' | 'ack-epoch' | 'sync' | SyncTask | 'log' | 'ack-write';

/** A step that can be taken now. It is not worked out until it is wanted. */
export interface HandshakeMove {
  readonly action: HandshakeAction;
  readonly mode?: SyncMode;
  take(): HandshakeStep;
}

export function leaderMoves(leader: Leader, context: HandshakeContext): HandshakeMove[] {
  const { connected } = leader.session;
  const moves = writeMoves(leader, undefined, context);
  if (!connected.includes(leader.id)) {
    moves.unshift({ action: 'report-epoch', take: () => reportEpoch(leader, leader, context) });
  } else if (owesOwnAck(leader, context)) {
    moves.unshift({ action: 'store-epoch', take: () => storeLeaderEpoch(leader, context) });
  }
  return moves;
}

/** The joint steps of a learner and the leader that it decided for. */
export function learnerMoves(leader: Leader, learner: Learner, context: HandshakeContext): HandshakeMove[] {
  const { phase, plan } = learner.session;
  if (phase === 'connecting') {
    return [{ action: 'report-epoch', take: () => connect(leader, learner, context) }];
  }
  if (!isAttached(learner, leader) || leader.session.phase === 'epoch-reports') return [];
  switch (phase) {
    case 'reported':
      return [{ action: 'answer-epoch', take: () => answerEpoch(leader, learner, context) }];
    case 'accepted':
    case 'repeated':
      return [{ action: 'ack-epoch', take: () => ackEpoch(leader, learner, context) }];
    case 'acked': {
      if (leader.session.phase === 'epoch-acks') return [];
      const { committed, committedZxid } = leader.session;
      return context.rules.syncModes(learner.lastZxid, committed, committedZxid).map((mode) => ({
        action: 'sync',
        mode,
        take: () => sync(leader, learner, mode, context),
      }));
    }
    case 'syncing':
      return readyTasks(plan)
        .filter((task) => task !== 'up-to-date' || leader.session.phase === 'established')
        .map((task) => ({ action: task, take: () => doSyncTask(leader, learner, task, context) }));
    case 'serving':
      return writeMoves(leader, learner, context);
    case 'refused':
    case 'orphaned':
      return [];
  }
}

/** `Learner.findLeader` knows only its own members, and `LearnerHandler.run` refuses a newer configuration. */
function connect(leader: Leader, learner: Learner, context: HandshakeContext): HandshakeStep {
  const { config } = learner.disk;
  const isKnown = !config || isMember(leader.id, config.ensemble);
  if (isKnown && versionOf(config) <= versionOf(leader.disk.config))
    return { ...reportEpoch(leader, learner, context), learner: inPhase(learner, 'reported') };
  const why = isKnown ? 'config-ahead' : 'unknown-leader';
  return { leader, learner: inPhase(learner, 'refused'), event: { kind: 'turned-away', why } };
}

/** The leader logs and acknowledges its own proposals just as a follower does. */
function writeMoves(
  leader: Leader,
  learner: Learner | undefined,
  context: HandshakeContext,
): HandshakeMove[] {
  const moves: HandshakeMove[] = [];
  const self = learner ?? leader;
  const write = unackedWrite(leader, self);
  if (write && countsInBroadcast(self, context) && leader.session.successor === undefined) {
    moves.push({
      action: 'ack-write',
      take: () => ({ ...ackWrite(leader, self.id, write, context), learner }),
    });
  }
  const log = nextLog(leader, self);
  if (log) {
    const take = (): HandshakeStep => {
      const logged = learner
        ? { leader, learner: appendLog(learner, log) }
        : { leader: appendLog(leader, log) };
      return {
        ...logged,
        event: { kind: 'logged', zxid: zxidToHex((logged.learner ?? logged.leader).disk.zxid) },
      };
    };
    moves.push({ action: 'log', take });
  }
  return moves;
}
