// A delivery whose questions to the tallies are answered by a script, so that it stands for every tally.
import type { Step } from '../../../spec/cluster/action.js';
import { deliveryMove } from '../../../spec/cluster/moves.js';
import type { Context } from '../../../spec/cluster/setup.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import { proposalVote, type Server, type View } from '../../../spec/server/server.js';
import { NOBODY, type Notification, type Tally, type Vote } from '../../../spec/server/vote.js';

/** The rules to which the election loop hands a tally. */
export type TallyRule = 'decidesAtOnce' | 'termPredicate' | 'joinsInRound' | 'ooePredicate';

/** A call of one of them. Its tallies hold only what this delivery put there. */
export interface Question {
  readonly rule: TallyRule;
  readonly vote: Vote;
  readonly recvset?: Tally;
  readonly outOfElection?: Tally;
}

export interface Scripted {
  readonly step: Step;
  readonly questions: readonly Question[];
}

/** Every question gets a no, but that of the rule `yes`. */
export function deliverScripted(
  { view, ballots }: Server,
  message: Notification,
  context: Context,
  yes?: TallyRule,
): Scripted {
  const questions: Question[] = [];
  const pose = (question: Question): boolean => {
    questions.push(question);
    return question.rule === yes;
  };
  const rules: Rules = {
    ...context.rules,
    decidesAtOnce: (tally, vote) => pose({ rule: 'decidesAtOnce', vote, recvset: fresh(tally) }),
    termPredicate: (tally, vote) => pose({ rule: 'termPredicate', vote, recvset: fresh(tally) }),
    joinsInRound: (tally, settled, vote) =>
      pose({ rule: 'joinsInRound', vote, recvset: fresh(tally), outOfElection: fresh(settled) }),
    ooePredicate: (_tally, settled, vote) =>
      pose({ rule: 'ooePredicate', vote, outOfElection: fresh(settled) }),
  };
  // One entry of no sender stands for all the earlier ones, so the step shows whether they are kept.
  const earlier: Tally = new Map([[NOBODY, proposalVote(view)]]);
  const server = { view, ballots: { ...ballots, recvset: earlier, outOfElection: earlier } };
  return { step: deliveryMove(server, message, { ...context, rules }).take(), questions };
}

/** The real rule's answer to a question, on whole tallies. */
export function answer(
  { rule, vote }: Question,
  self: View,
  recvset: Tally,
  outOfElection: Tally,
  { rules, quorum }: Context,
): boolean {
  switch (rule) {
    case 'decidesAtOnce':
      return rules.decidesAtOnce(recvset, vote, self, quorum);
    case 'termPredicate':
      return rules.termPredicate(recvset, vote, quorum);
    case 'joinsInRound':
      return rules.joinsInRound(recvset, outOfElection, vote, self, quorum);
    case 'ooePredicate':
      return rules.ooePredicate(outOfElection, outOfElection, vote, self, quorum);
  }
}

function fresh(tally: Tally): Tally {
  return new Map([...tally].filter(([from]) => from !== NOBODY));
}
