// What the fast paths may assume of a rule set. docs/internals/reductions.md has the arguments.

import type { RunRules } from '../../../spec/releases/mix.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { isMonotone, type Quorum } from '../../../spec/server/quorum.js';

export interface Assumptions {
  /**
   * A tally's answer depends only on the candidate's own entry and on who agrees, and more agreement never
   * hurts.
   */
  readonly onlyAgreementCounts: boolean;
  /** Within a round a proposal only improves, in a strict order, so no counted vote beats it. */
  readonly proposalsImprove: boolean;
  /** Whether a notification is accepted does not change while a server is LOOKING. */
  readonly acceptanceIsSteady: boolean;
  /** `recvset` holds votes of the current round alone. */
  readonly tallyIsOfOneRound: boolean;
  /** With no timer firing, the links run empty. */
  readonly linksDrain: boolean;
  readonly neverDecidesAtOnce: boolean;
  /** The test for a settled vote of its own round does not read `outofelection`. */
  readonly joinsOnRecvsetAlone: boolean;
}

/** Whoever sets `trustsOrder` must test a user's vote order afterwards, with `StrictOrderTest`. */
export function assumptionsOf(
  { changed, opaque }: RunRules,
  quorum: Quorum,
  trustsOrder = false,
): Assumptions {
  const areTodays = (...rules: RuleName[]): boolean => rules.every((rule) => !changed.has(rule));
  const areVetted = (...rules: RuleName[]): boolean => rules.every((rule) => !opaque.has(rule));
  const proposalsImprove =
    areTodays('proposalInHigherRound') &&
    areVetted('initialVote') &&
    (trustsOrder || areVetted('totalOrderPredicate'));
  return {
    onlyAgreementCounts:
      isMonotone(quorum) &&
      areVetted('sameVote', 'termPredicate', 'checkLeader', 'ooePredicate', 'joinsInRound') &&
      areVetted('recvsetEntry', 'outOfElectionEntry'),
    proposalsImprove,
    acceptanceIsSteady: areVetted('acceptsNotification', 'acceptsLookingVote', 'initialVote'),
    tallyIsOfOneRound: areTodays('clearsTallyInHigherRound'),
    linksDrain:
      proposalsImprove && areTodays('replyWhileLooking', 'replyToNonVoter') && areVetted('replyWhenDecided'),
    neverDecidesAtOnce: areTodays('decidesAtOnce'),
    joinsOnRecvsetAlone: areTodays('joinsInRound', 'ooePredicate'),
  };
}
