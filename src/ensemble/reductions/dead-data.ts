// The parts of a state that no later step reads. docs/internals/reductions.md has the arguments.
import { isOrphan } from '../../../spec/cluster/lifecycle.js';
import { FAULTS, type Fault, type Setup } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isDecided, type Server, type View } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE, makeVote, type Notification } from '../../../spec/server/vote.js';
import { DEAD, LIVE, type Liveness, type Pruner } from '../../engine/pruning.js';
import { remembered } from '../../engine/store/memo.js';
import type { Tables } from '../../engine/tables.js';
import type { Tuning } from '../model/spec-model.js';

const NO_VOTE = makeVote(EMPTY_CANDIDATE, -1);

export function withoutDeadData({
  ensemble,
  change,
  upgrade,
}: Setup): Required<Pick<Tuning, 'forget' | 'replyKeyOf'>> {
  // Only a server that does not vote is ever told a LOOKING server's last decision.
  const isUnread = ({ state, currentVote }: View): boolean =>
    state === 'LOOKING' && ensemble.observers.length === 0 && !change && currentVote !== NO_VOTE;
  return {
    forget(server) {
      const { view } = server;
      if (isUnread(view)) return { ...server, view: { ...view, currentVote: NO_VOTE } };
      // In an upgrade, servers that have joined a leader at different times would differ in nothing else.
      return upgrade && isDecided(view) ? { ...server, view: withLeaderAlone(view) } : server;
    },
    replyKeyOf: ({ id, state, round, currentVote, disk: { config, pending, upgraded }, session }) => ({
      ...{ id, state, round, currentVote },
      ...(upgraded && { upgraded }),
      ...(change && { config, pending, isStopped: session?.electionStopped }),
    }),
  };
}

/** Of a decided server's proposal, only the leader is read. */
export function withLeaderAlone(view: View): View {
  const { leader, zxid } = view.proposal;
  return zxid === EMPTY_CANDIDATE.zxid ? view : { ...view, proposal: { ...EMPTY_CANDIDATE, leader } };
}

/** Forgets a supporter whose vote is in no tally. That can only make `elected-by-quorum` fail wrongly. */
export function withTalliedSupporters(server: Server): Server {
  const { view, ballots } = server;
  const supporters = ballots.supporters.filter((id) =>
    [ballots.recvset, ballots.outOfElection].some((tally) => tally.get(id)?.leader === view.id),
  );
  return supporters.length === ballots.supporters.length
    ? server
    : { view, ballots: { ...ballots, supporters } };
}

/** Of each sender's messages that can only ever draw a reply, keeps one. The search must store no waits. */
export function deadMailPruner(tables: Tables, setup: Setup): Pruner {
  const known = new Map<string, Liveness>();
  return (node, left) => {
    const { view } = tables.nodes.values[node] as Server;
    const leftOf = (fault: Fault): number => left(FAULTS.indexOf(fault));
    // A reconfig can begin an election at no cost, and in round 1.
    if (setup.change?.by === 'reconfig') return undefined;
    if (view.state === 'DOWN' || leftOf('crashes') + leftOf('wipes') > 0) return undefined;
    // A write can end a leader's epoch. Each election after the next may begin in any round.
    const elections =
      leftOf('giveUps') + leftOf('writes') + Number(isOrphan(view) || view.state === 'LOOKING');
    if (elections > 1) return undefined;
    const nextRound = view.state === 'LOOKING' ? view.round : view.round + 1;

    const { quorum } = setup.contextOf(view);
    const liveFrom = elections > 0 ? nextRound : undefined;
    return remembered(known, `${liveFrom}|${quorum.voters}`, () =>
      livenessOf(tables, liveFrom, quorum.voters),
    );
  };
}

/** `liveFrom` is the round of the server's last election, if it has one to come. */
function livenessOf(tables: Tables, liveFrom: number | undefined, voters: readonly ServerId[]): Liveness {
  return (number) => {
    const message = tables.messages.values[number] as Notification;
    const isLooking = message.state === 'LOOKING';
    if (liveFrom !== undefined && !(isLooking && message.round < liveFrom)) return LIVE;
    return isLooking || !voters.includes(message.from) ? lateness(message) : DEAD;
  };
}

/** Keeping a sender's first message, which every run has, makes the most inboxes equal. */
function lateness({ from, leader, round }: Notification): number {
  return 2 * Math.max(0, round) + Number(leader !== from);
}
