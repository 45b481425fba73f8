// A server's life around its elections: `QuorumPeer.start` and `QuorumPeer.run`.
import { produce } from 'immer';
import type { ServerId } from '../election/ensemble.js';
import { lookForLeader } from '../election/look-for-leader.js';
import { downServer, NO_BALLOTS, type Server, type View } from '../election/server.js';
import type { ElectionStep } from '../election/step.js';
import { makeVote, voteOf } from '../election/vote.js';
import { makeZxid } from '../election/zxid.js';
import { enterEpoch } from '../handshake/epochs.js';
import { leaderSession, learnerSession } from '../handshake/session.js';
import type { Step } from './action.js';
import type { Context } from './setup.js';

/** Its round begins again from 0, and until it decides its current vote is for itself. */
export function start(server: Server, context: Context): Step {
  const { id } = server.view;
  const disk = context.rules.boot(server.view.disk);
  if (!disk) return { server, sent: [], event: { kind: 'boot-refused' } };
  const booted = produce(downServer(id, disk), (draft) => {
    draft.view.currentVote = makeVote({ leader: id, zxid: disk.zxid, peerEpoch: disk.currentEpoch }, -1);
  });
  return lookForLeader(booted, context);
}

export function crash({ view }: Server): Step {
  return { server: downServer(view.id, view.disk), sent: [], event: { kind: 'crashed' } };
}

export function wipe({ view }: Server, { rules }: Context): Step {
  return { server: downServer(view.id, rules.wipedDisk()), sent: [], event: { kind: 'wiped' } };
}

export function giveUp(server: Server, context: Context): Step {
  const step = lookForLeader(server, context);
  return { ...step, event: { kind: 'gave-up', round: step.server.view.round, free: isOrphan(server.view) } };
}

/** A follower of the leader whose loss begins the run may notice that at no cost in give-ups. */
export function isOrphan({ session }: View): boolean {
  return session?.phase === 'orphaned';
}

/** A server that has just decided begins to lead or to learn, if the handshake is modelled. */
export function withSessionIfDecided(step: ElectionStep, { until }: Context): Step {
  if (step.event.kind !== 'decided' || until === 'elected') return step;
  const { view, ballots } = step.server;
  const session =
    view.state === 'LEADING' ? leaderSession(view.disk.log, view.lastZxid) : learnerSession('connecting');
  return { ...step, server: { view: { ...view, session }, ballots } };
}

export interface Past {
  readonly leader: ServerId;
  /** The leader is lost before the run begins. */
  readonly lost: boolean;
  /** Who is connected to the leader. */
  readonly members: readonly ServerId[];
}

/**
 * Sets a server down in an ensemble that was established before the run, in its disk's currentEpoch.
 * That election is taken to have ended in round 1, on votes from the very start of the epoch before.
 */
export function resume({ view: { id, disk } }: Server, past: Past, { rules, quorum }: Context): Step {
  const epoch = disk.currentEpoch;
  const peerEpoch = Math.max(0, epoch - 1);
  const proposal = { leader: past.leader, zxid: makeZxid(peerEpoch, 0), peerEpoch };
  const currentVote = voteOf(rules.updateElectionVote(rules.decidedVote(makeVote(proposal, 1)), epoch));
  const decided = { id, round: 1, proposal, currentVote, lastZxid: disk.zxid, disk };
  const view: View =
    id === past.leader
      ? enterEpoch({
          ...decided,
          state: 'LEADING',
          session: {
            ...leaderSession(disk.log, disk.zxid),
            phase: 'established',
            epoch,
            connected: past.members,
          },
        })
      : {
          ...decided,
          state: quorum.voters.includes(id) ? 'FOLLOWING' : 'OBSERVING',
          session: learnerSession(past.lost ? 'orphaned' : 'serving'),
        };
  return {
    server: { view, ballots: NO_BALLOTS },
    sent: [],
    event: { kind: 'resumed', leader: past.leader, epoch },
  };
}
