import { flips } from '../oracle/policy.js';
import { includesQuorum, minimalQuorums, type Quorum, quorumOf } from '../server/quorum.js';
import { isLeader } from '../server/roles.js';
import { historyInMemory, isDecided, isRunning, type View } from '../server/server.js';
import { type Candidate, compareCandidates } from '../server/vote.js';
import type { Change, Property, World } from './property.js';

/** A grant makes a quorum of one server. Unless grants come and go, it has the same answer in every state of a run. */
export const QUORUMS_INTERSECT: Property = {
  name: 'quorums-intersect',
  kind: 'always',
  claim: 'Any two quorums share a voter',
  test({ servers, setup }) {
    const { change, quorum } = setup;
    if (flips(setup.oraclePolicy)) return servers.filter((view) => setup.contextOf(view).majority).length < 2;
    return (change ? [change.from, change.to].map(quorumOf) : [quorum]).every(hasNoDisjointPair);
  },
};

export const ELECTION_PROPERTIES: readonly Property[] = [
  QUORUMS_INTERSECT,
  {
    name: 'leader-is-voter',
    kind: 'always',
    claim: 'A LEADING server is a voter, of weight above 0',
    test: (world) =>
      leading(world).every(
        (view) => isWeightyVoter(view.id, world.setup.contextOf(view).quorum) || handsOver(view),
      ),
  },
  {
    name: 'elected-by-quorum',
    kind: 'always',
    claim: 'A server turns LEADING only with the votes of a quorum',
    when: turnsLeading,
    test: ({ setup }, change) =>
      change?.event.kind === 'decided' &&
      (change.event.granted ||
        includesQuorum(setup.contextOf(change.after[0]).quorum, change.event.supporters)),
  },
  {
    name: 'elected-has-history',
    kind: 'always',
    claim: 'A LEADING server has all that was committed before the run',
    test: (world) => leading(world).every((view) => hasHistory(historyInMemory(view).base, world.setup)),
  },
  {
    name: 'two-leading',
    kind: 'sometimes',
    claim: 'Two servers are LEADING at once (legal: the handshake sorts it out)',
    test: (world) => leading(world).length > 1,
  },
  {
    name: 'best-loses',
    kind: 'sometimes',
    claim: 'The best running voter is not the one elected',
    when: turnsLeading,
    test: ({ servers, setup }, change) =>
      servers.some(
        (view) =>
          isRunning(view) &&
          isWeightyVoter(view.id, setup.quorum) &&
          compareCandidates(standing(view), standing(change?.after[0] ?? view)) > 0,
      ),
  },
  {
    name: 'follows-dead-server',
    kind: 'sometimes',
    claim: 'A server decides for one that is down',
    when: ({ event }) => event.kind === 'decided',
    test: ({ servers }, change) =>
      servers.some((view) => view.id === change?.after[0].proposal.leader && !isRunning(view)),
  },
  {
    name: 'all-agree',
    kind: 'sometimes',
    claim: 'Every running server settles on one leader',
    test(world) {
      const [leader] = leading(world);
      const behindLeader = (view: View): boolean => isDecided(view) && view.proposal.leader === leader.id;
      return leader !== undefined && world.servers.filter(isRunning).every(behindLeader);
    },
  },
];

function leading({ servers }: World): View[] {
  return servers.filter(({ state }) => state === 'LEADING');
}

/** A reconfig has taken its vote, and it is about to step down. */
function handsOver(view: View): boolean {
  return isLeader(view) && view.session.successor !== undefined;
}

function turnsLeading({ event, after }: Change): boolean {
  return event.kind === 'decided' && after[0].state === 'LEADING';
}

function isWeightyVoter(id: number, quorum: Quorum): boolean {
  return quorum.voters.includes(id) && quorum.weight(id) > 0;
}

/** Zxid 0 is the empty history, which even a server with no data has. */
export function hasHistory(base: bigint, { committed }: World['setup']): boolean {
  return committed <= 0n || base >= committed;
}

/** The vote that a server would cast for itself now. */
export function standing({ id, lastZxid, disk }: View): Candidate {
  return { leader: id, zxid: lastZxid, peerEpoch: disk.currentEpoch };
}

function hasNoDisjointPair(quorum: Quorum): boolean {
  const others = (ids: readonly number[]): number[] => quorum.voters.filter((id) => !ids.includes(id));
  return minimalQuorums(quorum).every((ids) => !includesQuorum(quorum, others(ids)));
}
