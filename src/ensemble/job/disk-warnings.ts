import type { Start } from '../../../spec/cluster/start.js';
import { fixedGrantee, flips } from '../../../spec/oracle/policy.js';
import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { includesQuorum, quorumOf } from '../../../spec/server/quorum.js';
import { describeZxid, epochOf } from '../../../spec/server/zxid.js';

/** What is in a start state that no real history leaves. */
export function diskWarnings({ conditions, disks, prefix }: Start): string[] {
  if (conditions.change) return [];
  const ids = serverIds(conditions.ensemble);
  const quorum = quorumOf(conditions.ensemble);
  const { oraclePolicy } = conditions;
  const mayHaveLedAlone = (id: number): boolean =>
    grantMakesQuorum(quorum) &&
    quorum.voters.includes(id) &&
    (flips(oraclePolicy) || fixedGrantee(oraclePolicy) === id);
  const hasQuorum = (test: (at: number) => boolean): boolean =>
    includesQuorum(
      quorum,
      ids.filter((_, at) => test(at)),
    ) || ids.some((id, at) => mayHaveLedAlone(id) && test(at));
  const warnings = disks.flatMap(({ zxid, currentEpoch, acceptedEpoch }, at) => {
    if (epochOf(zxid) > currentEpoch)
      return `server ${ids[at]} has zxid ${describeZxid(zxid)} and currentEpoch ${currentEpoch}, so it may refuse to boot`;
    if (acceptedEpoch < currentEpoch)
      return `server ${ids[at]} has acceptedEpoch ${acceptedEpoch}, below its currentEpoch ${currentEpoch}: no real history leaves that`;
    if (currentEpoch > 0 && !hasQuorum((other) => disks[other].acceptedEpoch >= currentEpoch))
      return `server ${ids[at]} has currentEpoch ${currentEpoch}, which no quorum has accepted: no real history leaves that`;
    return [];
  });

  const { committed } = conditions;
  if (committed > 0n && !hasQuorum((at) => disks[at].zxid >= committed))
    warnings.push(`no quorum has reached ${describeZxid(committed)}, so it cannot have been committed`);
  const lacking = disks.findIndex(
    ({ zxid, currentEpoch }) => committed > 0n && zxid < committed && currentEpoch > epochOf(committed),
  );
  if (lacking >= 0)
    warnings.push(
      `server ${ids[lacking]} has a later epoch than the committed ${describeZxid(committed)} and lacks it: no real history leaves that`,
    );
  const members = prefix
    .filter(({ action }) => action === 'resume')
    .flatMap(({ server, peer = server }) => [server, peer]);
  if (new Set(members.map((id) => disks[ids.indexOf(id)].currentEpoch)).size > 1)
    warnings.push(
      'the followers of one established leader would all have its currentEpoch, and these do not',
    );
  return warnings;
}
