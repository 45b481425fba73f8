import type { Ensemble } from '../../../../spec/server/ensemble.js';
import { isMonotone, quorumOf } from '../../../../spec/server/quorum.js';
import { type Place, type Warning, warningAt } from './warning.js';

/** The doubtful shapes that show without listing quorums. `place` is the first line that gives the shape. */
export function quorumWarnings(ensemble: Ensemble, place: Place): Warning[] {
  const quorum = quorumOf(ensemble);
  if (!isMonotone(quorum)) return [];
  if (!quorum.contains(ensemble.voters)) {
    const cause = ensemble.voters.every((id) => quorum.weight(id) === 0)
      ? 'every voter has weight 0'
      : 'all the voters together have too little weight';
    return [warningAt(place, 'no-quorum', `${cause}, so there is no quorum and no leader is ever elected`)];
  }

  const groups =
    ensemble.groups?.filter(({ members }) => members.some(({ weight }) => weight > 0)).length ?? 1;
  if (groups % 2 === 0) {
    const message =
      groups === 2
        ? 'with two groups that have weight, a quorum needs both: losing either one stops the ensemble'
        : `${groups} groups survive the loss of no more groups than ${groups - 1} would`;
    return [warningAt(place, 'even-groups', message)];
  }

  const weights = ensemble.voters.map((id) => quorum.weight(id)).filter((weight) => weight > 0);
  const isPlainMajority = groups === 1 && new Set(weights).size === 1;
  const count = weights.length;
  if (!isPlainMajority || count % 2 === 1 || (ensemble.oracle && count === 2)) return [];
  const cost =
    count === 2 ? 'a quorum needs both' : `${count} survive no more failures than ${count - 1} would`;
  return [warningAt(place, 'even-voters', `an even number of voters: ${cost}`)];
}
