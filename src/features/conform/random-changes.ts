import fc from 'fast-check';
import type { Action } from '../../../spec/cluster/action.js';
import type { Start } from '../../../spec/cluster/start.js';
import { everyoneIn, type MembershipChange } from '../../../spec/membership/change.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { type Configuration, isMember } from '../../../spec/server/configuration.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { type Ensemble, serverIds } from '../../../spec/server/ensemble.js';
import { makeZxid } from '../../../spec/server/zxid.js';

const IDS = [1, 2, 3, 4];

/** Majority quorums only: with groups, the class throws on a vote for a server that it does not know. */
const ensembles: fc.Arbitrary<Ensemble> = fc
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
      arbitrary: fc.record({ version: versions, ensemble: fc.oneof(fc.constantFrom(from, to), ensembles) }),
    },
  );
}

/** An established ensemble that is about to become any other. Before 3.5.0, a lone voter does not parse. */
export function changeStarts(by: MembershipChange['by']): fc.Arbitrary<Start> {
  return fc
    .tuple(ensembles, ensembles, fc.constantFrom('next', 'alone'), fc.nat())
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
