// A fast path that stores no tallies runs the spec's own delivery with the questions to the tallies answered
// by a script, and then works out which answers a real tally could give. What this assumes of the election
// loop is tested in test/ensemble/reductions/election-loop.test.ts.
import type { Move, Step } from '../../../spec/cluster/action.js';
import { deliveryMove } from '../../../spec/cluster/moves.js';
import type { Context } from '../../../spec/cluster/setup.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import type { Server, View } from '../../../spec/server/server.js';
import type { Notification, Tally, Vote } from '../../../spec/server/vote.js';

/** The rules to which the election loop hands a tally. One delivery asks each of them at most once. */
export type TallyRule = 'decidesAtOnce' | 'termPredicate' | 'joinsInRound' | 'ooePredicate';

/** One call of such a rule, with the tallies that it was handed. */
export interface Question {
  readonly rule: TallyRule;
  readonly vote: Vote;
  readonly recvset?: Tally;
  readonly outOfElection?: Tally;
}

export interface Scripted {
  readonly move: Move;
  /** If every answer was no, the server's view after this step is the one that the questions were asked in. */
  readonly step: Step;
  /** In the order asked. A yes to any of them makes it the last. */
  readonly questions: readonly Question[];
}

/** Delivers messages in one context. It copies the rules once, since a copy costs more than a delivery. */
export class ScriptedDelivery {
  private readonly scripted: Context;
  private questions: Question[] = [];
  private yes: TallyRule | undefined;

  constructor(readonly context: Context) {
    const ask = (question: Question): boolean => {
      this.questions.push(question);
      return question.rule === this.yes;
    };
    const rules: Rules = {
      ...context.rules,
      decidesAtOnce: (recvset, vote) => ask({ rule: 'decidesAtOnce', vote, recvset }),
      termPredicate: (recvset, vote) => ask({ rule: 'termPredicate', vote, recvset }),
      joinsInRound: (recvset, outOfElection, vote) =>
        ask({ rule: 'joinsInRound', vote, recvset, outOfElection }),
      ooePredicate: (_tally, outOfElection, vote) => ask({ rule: 'ooePredicate', vote, outOfElection }),
    };
    this.scripted = { ...context, rules };
  }

  /** The rule named by `yes` answers yes, and every other answers no. */
  deliver(server: Server, message: Notification, yes?: TallyRule): Scripted {
    this.questions = [];
    this.yes = yes;
    const { action, take } = deliveryMove(server, message, this.scripted);
    const step = take();
    return { move: { action, take: () => step }, step, questions: this.questions };
  }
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
