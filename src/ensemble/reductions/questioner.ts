import { deliveryMove } from '../../../spec/cluster/moves.js';
import type { Context } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { proposalVote, type Server, type View } from '../../../spec/server/server.js';
import type { Notification, Tally, Vote } from '../../../spec/server/vote.js';
import type { ModelStep, SpecModel } from '../model/spec-model.js';
import type { Assumptions } from './assumptions.js';
import type { Asked } from './tally-question.js';

export interface Question extends Asked {
  /** A yes decides the election. Otherwise it begins the wait. */
  readonly decides: boolean;
}

export interface Delivery {
  readonly step: ModelStep;
  /** In the order asked. A yes to any of them makes it the last. */
  readonly questions: readonly Question[];
}

/** Runs the spec's own delivery, and intercepts each question that the election loop asks of a tally. */
export class Questioner {
  private readonly intercepting: Context;
  private questions: Question[] = [];
  private supporters: readonly ServerId[] = [];
  private yesAt: number | undefined;

  constructor(
    private readonly real: SpecModel,
    readonly context: Context,
    private readonly assumes: Assumptions,
  ) {
    const { rules, quorum } = context;
    const { onlyAgreementCounts, neverDecidesAtOnce, joinsOnRecvsetAlone } = assumes;
    const decisive = (
      self: View,
      vote: Vote,
      tallies: Tallies,
      ask: Asked['ask'],
      isPlain = onlyAgreementCounts,
    ): boolean => {
      const { recvset, outOfElection } = tallies;
      const { supporters } = this;
      return this.pose({
        self,
        vote,
        recvset,
        outOfElection,
        supporters,
        onlyAgreementCounts: isPlain,
        ask,
        decides: true,
      });
    };
    // `termPredicate` is not told whose tally it is, but `decidesAtOnce` is, and is always asked first.
    let counter: View;
    this.intercepting = {
      ...context,
      rules: {
        ...rules,
        decidesAtOnce(recvset, vote, self) {
          counter = self;
          const ask = (tally: Tally): boolean => rules.decidesAtOnce(tally, vote, self, quorum);
          return !neverDecidesAtOnce && decisive(self, vote, { recvset }, ask, false);
        },
        termPredicate: (recvset) => this.pose(this.hasQuorum(counter, recvset)),
        joinsInRound: (recvset, outOfElection, vote, self) =>
          decisive(
            self,
            vote,
            joinsOnRecvsetAlone ? { recvset } : { recvset, outOfElection },
            (tally, settled) => rules.joinsInRound(tally, settled, vote, self, quorum),
          ),
        ooePredicate: (_tally, outOfElection, vote, self) =>
          decisive(self, vote, { outOfElection }, (_, settled) =>
            rules.ooePredicate(settled, settled, vote, self, quorum),
          ),
      },
    };
  }

  /** Answers no to every question but the one at `yesAt`. */
  deliver(server: Server, message: Notification, yesAt?: number): Delivery {
    this.questions = [];
    this.supporters = message.leader === server.view.id ? [message.from] : [];
    this.yesAt = yesAt;
    return {
      step: this.real.stepOf(deliveryMove(server, message, this.intercepting)),
      questions: this.questions,
    };
  }

  hasQuorum(self: View, recvset: Tally): Question {
    const { rules, quorum } = this.context;
    const { onlyAgreementCounts } = this.assumes;
    const vote = proposalVote(self);
    const ask = (tally: Tally): boolean => rules.termPredicate(tally, vote, quorum);
    return {
      self,
      vote,
      recvset,
      outOfElection: undefined,
      supporters: [],
      onlyAgreementCounts,
      ask,
      decides: false,
    };
  }

  private pose(question: Question): boolean {
    return this.questions.push(question) - 1 === this.yesAt;
  }
}

type Tallies = Pick<Asked, 'recvset' | 'outOfElection'>;
