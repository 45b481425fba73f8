import type { Quorum } from '../server/quorum.js';
import { type Candidate, compareCandidates } from '../server/vote.js';
import type { Counted } from './events.js';

/** Why a challenger won or lost, for the step's event. It explains a decision and never makes one. */
export function basisOf(
  challenger: Candidate,
  incumbent: Candidate,
  won: boolean,
  quorum: Quorum,
): Counted['basis'] {
  const order = compareCandidates(challenger, incumbent);
  if (order === 0) return 'same';
  if (order > 0 && !won && quorum.weight(challenger.leader) === 0) return 'weight';
  if (order > 0 !== won) return 'rule';
  if (challenger.peerEpoch !== incumbent.peerEpoch) return 'epoch';
  return challenger.zxid !== incumbent.zxid ? 'zxid' : 'id';
}
