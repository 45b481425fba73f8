// A server's life around its elections: `QuorumPeer.start` and `QuorumPeer.run`.

import { lookForLeader } from '../election/look-for-leader.js';
import type { ElectionStep } from '../election/step.js';
import { enterEpoch } from '../handshake/epochs.js';
import { refreshVote } from '../handshake/sync.js';
import { heedsOracle, isAlone, withForwardingFollower, withNeedOracle } from '../oracle/verifier.js';
import { rebuilt, snapshotted, withFiles, withFirstFiles } from '../replication/database.js';
import { withResumedData } from '../replication/resume.js';
import { shutDown } from '../replication/shutdown.js';
import { isMember, withConfigs } from '../server/configuration.js';
import type { Disk } from '../server/disk.js';
import type { ServerId } from '../server/ensemble.js';
import { isEstablished, isLeader, type Leader } from '../server/roles.js';
import { downServer, historyInMemory, NO_BALLOTS, type Server, type View } from '../server/server.js';
import { leaderSession, learnerSession } from '../server/session.js';
import { makeVote, voteOf } from '../server/vote.js';
import { makeZxid } from '../server/zxid.js';
import { withPastCalls } from '../wire/arrival.js';
import type { Step } from './action.js';
import { withHazardsOfLeaving } from './hazards.js';
import type { Context } from './setup.js';

/** Boots from its disk, or refuses to. */
export function start(server: Server, context: Context): Step {
  const { id, disk: before } = server.view;
  // `QuorumPeer.start` throws if its own file does not list it.
  const disk = (!before.config || isMember(id, before.config.ensemble)) && context.rules.boot(before);
  if (!disk) return { server, sent: [], event: { kind: 'boot-refused' } };
  const { view } = downServer(id, withInstallation(disk, before));
  // The rule decides about the epochs. It cannot change what the files hold.
  return startElection(
    before.files ? rebuilt({ ...view, disk: withFiles(view.disk, before.files) }) : view,
    context,
  );
}

/** `QuorumPeer.startLeaderElection`. Its round begins again, and until it decides its vote is for itself. */
export function startElection(view: View, context: Context): ElectionStep {
  const { id, lastZxid, disk } = view;
  const currentVote = makeVote({ leader: id, zxid: lastZxid, peerEpoch: disk.currentEpoch }, -1);
  return lookForLeader({ view: { ...view, round: 0, currentVote }, ballots: NO_BALLOTS }, context);
}

export function crash({ view }: Server): Step {
  return withHazardsOfLeaving(view, {
    server: downServer(view.id, view.disk),
    sent: [],
    event: { kind: 'crashed' },
  });
}

/** The configuration files, the oracle's file and the installed release are not in the data directory. */
function withInstallation(data: Disk, { config, pending, upgraded, granted }: Disk): Disk {
  return withConfigs(
    { ...data, ...(upgraded && { upgraded }), ...(granted && { granted }) },
    config,
    pending,
  );
}

export function wipe({ view }: Server, { rules }: Context): Step {
  const empty = view.disk.files ? withFirstFiles(rules.wipedDisk(), []) : rules.wipedDisk();
  const disk = withInstallation(empty, view.disk);
  return withHazardsOfLeaving(view, {
    server: downServer(view.id, disk),
    sent: [],
    event: { kind: 'wiped' },
  });
}

export function giveUp(server: Server, context: Context): Step {
  const hasOracle = heedsOracle(context);
  const leaving =
    hasOracle && givesUpAtTick(server.view)
      ? withNeedOracle(server.view, isAlone(server.view, context.quorum))
      : server.view;
  const view = shutDown(leaving, context.rules);
  const step = view.session?.electionStopped
    ? startElection(view, context)
    : lookForLeader({ view, ballots: server.ballots }, context);
  const event = {
    kind: 'gave-up',
    round: step.server.view.round,
    free: isOrphan(server.view),
    ...(hasOracle && { losesOwnVotes: true as const }),
  } as const;
  return withHazardsOfLeaving(server.view, { ...step, event });
}

/** An established leader gives up at a tick that finds no quorum, unless its own rules have told it to. */
export function givesUpAtTick(view: View): view is Leader {
  return isEstablished(view) && !view.session.stepsDown;
}

/** A server whose session was ended by the start state, the operator or its own rules gives up at no cost. */
export function isOrphan({ session }: View): boolean {
  if (session?.role === 'leader' && session.stepsDown) return true;
  return session?.phase === 'orphaned' || session?.deserted === true;
}

/** A server that has just decided begins to lead or to learn, if the handshake is modelled. */
export function withSessionIfDecided(step: ElectionStep, context: Context): Step {
  if (step.event.kind !== 'decided' || context.until === 'elected') return step;
  const { view, ballots } = step.server;
  // This is on the hot path, where `produce` is too slow.
  const decided =
    view.state === 'LEADING'
      ? beginToLead(view, context)
      : { ...view, session: learnerSession('connecting') };
  return { ...step, server: { view: decided, ballots } };
}

/** `Leader.lead` begins with `loadData`, whose snapshot puts a zxid that was only in memory on the disk. */
export function beginToLead(view: View, { rules }: Context): View {
  const { lastZxid, disk } = view;
  const session = leaderSession(historyInMemory(view), lastZxid);
  if (view.memory) return { ...(rules.snapshotsBeforeLeading() ? snapshotted(view) : view), session };
  const raisesZxid = rules.snapshotsBeforeLeading() && lastZxid > disk.zxid;
  return { ...view, session, disk: raisesZxid ? { ...disk, zxid: lastZxid } : disk };
}

export interface Past {
  readonly leader: ServerId;
  /** The leader is lost before the run begins. */
  readonly lost: boolean;
  /** Who is connected to the leader. */
  readonly members: readonly View[];
}

/**
 * Sets a server down in an ensemble that was established before the run, in its disk's currentEpoch.
 * That election is taken to have ended in round 1, on votes from the very start of the epoch before.
 */
export function resume({ view: { id, disk } }: Server, past: Past, context: Context): Step {
  const { rules, quorum, change } = context;
  const members = past.members.map((member) => member.id);
  const epoch = disk.currentEpoch;
  const peerEpoch = Math.max(0, epoch - 1);
  const proposal = { leader: past.leader, zxid: makeZxid(peerEpoch, 0), peerEpoch };
  const currentVote = voteOf(rules.decidedVote(makeVote(proposal, 1)));
  const decided = { id, round: 1, proposal, currentVote, lastZxid: disk.zxid, disk };
  const elected: View =
    id === past.leader
      ? enterEpoch({
          ...decided,
          state: 'LEADING',
          session: {
            ...leaderSession(disk.log, disk.zxid),
            phase: 'established',
            epoch,
            connected: members,
            ...(change?.by === 'reconfig' && {
              forwarding: quorum.voters.filter((voter) => voter !== id && members.includes(voter)),
            }),
          },
        })
      : {
          ...decided,
          state: quorum.voters.includes(id) ? 'FOLLOWING' : 'OBSERVING',
          session: learnerSession(past.lost ? 'orphaned' : 'serving'),
        };
  const view = withPastCalls(refreshVote(elected, epoch, context), past.members, context.wire);
  const learners = past.members.filter((member) => member.id !== past.leader);
  const follower = learners.find((learner) => quorum.voters.includes(learner.id));
  const resumed =
    follower && isLeader(view) && heedsOracle(context)
      ? withForwardingFollower(view, follower.id, quorum)
      : view;
  return {
    server: { view: disk.files ? withResumedData(resumed, learners, context) : resumed, ballots: NO_BALLOTS },
    sent: [],
    event: { kind: 'resumed', leader: past.leader, epoch },
  };
}
