import fc from 'fast-check';
import type { Action } from '../../../spec/cluster/action.js';
import type { Conditions } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { everyoneIn, type MembershipChange } from '../../../spec/membership/change.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { type Configuration, isMember } from '../../../spec/server/configuration.js';
import { type Disk, makeDisk } from '../../../spec/server/disk.js';
import {
  type Ensemble,
  majorityEnsemble,
  type ServerId,
  serverIds,
  sortIds,
} from '../../../spec/server/ensemble.js';
import { epochOf, LAST_COUNTER, makeZxid, NO_DATA } from '../../../spec/server/zxid.js';

/** A zxid so large that a double cannot tell it from the next one, and two writes short of a rollover. */
const LARGE = makeZxid(2 ** 30, LAST_COUNTER - 2);
const ordinaryZxids = fc.constantFrom(0n, makeZxid(1, 1), makeZxid(1, 2), makeZxid(2, 1));
export const zxids: fc.Arbitrary<bigint> = fc.oneof(
  { weight: 12, arbitrary: ordinaryZxids },
  { weight: 1, arbitrary: fc.constant(NO_DATA) },
  { weight: 2, arbitrary: fc.constantFrom(LARGE, LARGE + 1n) },
);

function oneIn(chances: number): fc.Arbitrary<boolean> {
  return fc.nat(chances - 1).map((drawn) => drawn === chances - 1);
}

/** No server is down for good, the network is `any`, and nothing is committed yet. */
export function startOf(ensemble: Ensemble, disks: readonly Disk[], until: Conditions['until']): Start {
  return { conditions: { ensemble, network: 'any', until, down: [], committed: 0n }, disks, prefix: [] };
}

/** Three voters with a majority quorum and everyday data. */
export const plainStarts: fc.Arbitrary<Start> = fc
  .array(
    ordinaryZxids.map((zxid) => makeDisk(zxid)),
    { minLength: 3, maxLength: 3 },
  )
  .map((disks) => startOf(majorityEnsemble(3), disks, 'established'));

/** Ensembles of this many servers, their disks, and now and then a leader from before the run. */
export function starts(size: number): fc.Arbitrary<Start> {
  const parts = fc.record({
    ensemble: ensembles(size),
    disks: fc.oneof(
      fc.array(disks, { minLength: size, maxLength: size }),
      disks.map((disk) => Array<Disk>(size).fill(disk)),
    ),
    handshake: oneIn(4).map((rare) => !rare),
    established: oneIn(6),
  });
  return parts.map(({ ensemble, disks, handshake, established }) => {
    const resume = (server: ServerId): Action => ({ action: 'resume', server, peer: ensemble.voters[0] });
    const prefix = handshake && established ? serverIds(ensemble).map(resume) : [];
    return { ...startOf(ensemble, disks, handshake ? 'established' : 'elected'), prefix };
  });
}

/** Ensembles of this many servers, whose oracle may grant. */
export function oracleStarts(size: number): fc.Arbitrary<Start> {
  return fc.tuple(starts(size), fc.constantFrom('any', 'any', 'exclusive', 'fixed')).map(([start, name]) => {
    const { voters, observers } = start.conditions.ensemble;
    const oraclePolicy = name === 'fixed' ? (`fixed:${voters[0]}` as const) : name;
    const ensemble = { voters, observers, oracle: true };
    return { ...start, conditions: { ...start.conditions, ensemble, oraclePolicy } };
  });
}

const disks: fc.Arbitrary<Disk> = fc.tuple(zxids, oneIn(4), oneIn(8)).map(([zxid, synced, accepted]) => {
  const currentEpoch = Math.max(0, epochOf(zxid)) + Number(synced);
  return makeDisk(zxid, currentEpoch, currentEpoch + Number(accepted));
});

function ensembles(size: number): fc.Arbitrary<Ensemble> {
  const exactly = { minLength: size, maxLength: size };
  const parts = fc.record({
    ids: fc.oneof(
      { weight: 3, arbitrary: fc.shuffledSubarray([1, 2, 3, 4, 5].slice(0, size), exactly) },
      { weight: 1, arbitrary: fc.shuffledSubarray([0, 2, 9, 10, 255, 2 ** 40], exactly) },
    ),
    observers: fc.constantFrom(0, 0, 0, 1, 1, 2).map((wanted) => Math.min(wanted, size - 2)),
    quorum: fc.constantFrom('majority', 'majority', 'majority', 'one group', 'groups', 'oracle'),
    weights: fc.array(fc.constantFrom(1, 1, 0, 2, 3), exactly),
    groups: fc.array(fc.integer({ min: 1, max: 3 }), exactly),
  });
  return parts.map(({ ids, observers, quorum, weights, groups }) => {
    const plain = { voters: sortIds(ids.slice(observers)), observers: sortIds(ids.slice(0, observers)) };
    if (quorum === 'majority') return plain;
    if (quorum === 'oracle') return { ...plain, oracle: true };
    const members = plain.voters.map((id, at) => ({ id, weight: weights[at] }));
    const inGroup = (id: number): typeof members =>
      members.filter((_, at) => (quorum === 'groups' ? groups[at] : 1) === id);
    return {
      ...plain,
      groups: [1, 2, 3]
        .map((id) => ({ id, members: inGroup(id) }))
        .filter((group) => group.members.length > 0),
    };
  });
}

const IDS = [1, 2, 3, 4];

/** Majority quorums only: with groups, the class throws on a vote for a server that it does not know. */
const memberships: fc.Arbitrary<Ensemble> = fc
  .tuple(...IDS.map(() => fc.constantFrom('voter', 'voter', 'voter', 'observer', 'absent')))
  .map((roles) => ({
    voters: IDS.filter((_, at) => roles[at] === 'voter'),
    observers: IDS.filter((_, at) => roles[at] === 'observer'),
  }))
  .filter(({ voters }) => voters.length > 0);

/** Mostly the first version of the old ensemble, so that elections get somewhere between adoptions. */
export function configs({ from, to }: MembershipChange): fc.Arbitrary<Configuration> {
  const versions = fc.constantFrom(makeZxid(1, 1), makeZxid(1, 2), makeZxid(2, 0));
  return fc.oneof(
    { weight: 8, arbitrary: fc.constant({ version: makeZxid(1, 0), ensemble: from }) },
    {
      weight: 1,
      arbitrary: fc.record({ version: versions, ensemble: fc.oneof(fc.constantFrom(from, to), memberships) }),
    },
  );
}

/** An established ensemble that is about to become any other. Before 3.5.0, a lone voter does not parse. */
export function changeStarts(by: MembershipChange['by']): fc.Arbitrary<Start> {
  return fc
    .tuple(memberships, memberships, fc.constantFrom('next', 'alone'), fc.nat())
    .filter(([from, to]) => !sameValue(from, to))
    .filter(([from, to]) => by === 'reconfig' || (from.voters.length > 1 && to.voters.length > 1))
    .map(([from, to, joiners, die]) => {
      const change: MembershipChange = { by, from, to, ...(by === 'reconfig' && { joiners }) };
      const ensemble = everyoneIn(change);
      const peer = from.voters[die % from.voters.length];
      return {
        conditions: { ensemble, network: 'any', until: 'established', down: [], committed: 0n, change },
        disks: serverIds(ensemble).map((id) => makeDisk(isMember(id, from) ? makeZxid(1, 1) : 0n)),
        prefix: serverIds(from).map((server): Action => ({ action: 'resume', server, peer })),
      };
    });
}
