// The spec's own steps, with each question to a tally answered from a server's messages instead.
import { deliveryMove } from '../../../spec/cluster/moves.js';
import type { Context, Setup } from '../../../spec/cluster/setup.js';
import { NO_BALLOTS, proposalVote, type Server, type View } from '../../../spec/election/server.js';
import type { Notification } from '../../../spec/election/vote.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import type { Assumptions } from './assumptions.js';
import type { ModelStep, ServerModel, SpecModel } from './spec-model.js';
import { type Asked, NO, TallyQuestion, UNSUPPORTED, YES } from './tally-question.js';

/** Stores no tally and no finalize wait. It can do all that the spec can, and perhaps more. */
export function tallyFreeModel(real: SpecModel, setup: Setup, assumes: Assumptions): ServerModel {
  const forget = (step: ModelStep): ModelStep => ({ ...step, node: withoutBallots(step.node) });
  return {
    ...real,
    receive(server, message) {
      const context = setup.contextOf(server.view.id);
      if (server.view.state !== 'LOOKING') return real.receive(server, message);
      const run = (from: Server, yesAt?: number): Delivery =>
        deliverWith(real, from, message, context, assumes, yesAt);
      const { step, questions } = run(server);
      if (step.label.step.event.kind === 'discarded') return [{ ...step, node: server }];
      const otherwise = forget(step);
      // What follows an interrupted wait can also be done without having waited.
      const decisive = server.ballots.wait === 'finalizing' ? [] : questions.filter(({ decides }) => decides);
      if (decisive.length === 0) return [otherwise];
      const asking = decisive.map((asked, at) => ({
        question: new TallyQuestion(asked, YES, context, assumes),
        stepOn: memoised((answer) => forget(run(withSupport(server, answer, context), at).step)),
      }));
      return {
        dependsOn: (other) => asking.some(({ question }) => question.dependsOn(other)),
        steps: (evidence) => [
          otherwise,
          ...asking.flatMap(({ question, stepOn }) => yeses(question.answers(evidence)).map(stepOn)),
        ],
      };
    },
    act(server) {
      const steps = real.act(server);
      if (server.view.state !== 'LOOKING' || server.ballots.wait === 'finalizing') return steps;
      const context = setup.contextOf(server.view.id);
      const question = new TallyQuestion(
        hasQuorum(server.view, NO_BALLOTS.recvset, context, assumes),
        YES,
        context,
        assumes,
      );
      const stepOn = memoised((answer) => beginWait(real, withSupport(server, answer, context)));
      return {
        dependsOn: (other) => question.dependsOn(other),
        steps: (evidence) => [...steps, ...yeses(question.answers(evidence)).map(stepOn)],
      };
    },
  };
}

/** Keeps what it counts from now on, and guesses only at the entries from before that are not overwritten. */
export function staleTallyModel(real: SpecModel, setup: Setup, assumes: Assumptions): ServerModel {
  return {
    ...real,
    receive(server, message) {
      const context = setup.contextOf(server.view.id);
      const { step, questions } = deliverWith(real, server, message, context, assumes);
      if (questions.length === 0) return [step];
      const asking = questions.map((asked) => new TallyQuestion(asked, NO | YES, context, assumes));
      const stepAt = memoised((at) => deliverWith(real, server, message, context, assumes, at).step);
      return {
        dependsOn: (other) => asking.some((question) => question.dependsOn(other)),
        steps(evidence) {
          const steps: ModelStep[] = [];
          for (const [at, question] of asking.entries()) {
            const answers = question.answers(evidence);
            if (answers & YES) steps.push(stepAt(at));
            if (!(answers & NO)) return steps;
          }
          return [...steps, step];
        },
      };
    },
  };
}

export function withoutBallots({ view }: Server): Server {
  return { view, ballots: NO_BALLOTS };
}

interface Delivery {
  readonly step: ModelStep;
  /** In the order asked. A yes to any of them is the last. One that does not decide begins the wait. */
  readonly questions: readonly (Asked & { readonly decides: boolean })[];
}

/** Delivers a message, and answers no to every question but the one at `yesAt`. */
function deliverWith(
  real: SpecModel,
  server: Server,
  message: Notification,
  context: Context,
  assumes: Assumptions,
  yesAt?: number,
): Delivery {
  const { rules, quorum } = context;
  const questions: (Asked & { decides: boolean })[] = [];
  const supporters = message.leader === server.view.id ? [message.from] : [];
  const { onlyAgreementCounts } = assumes;
  const pose = (asked: Omit<Asked, 'supporters'>, decides = true): boolean =>
    questions.push({ ...asked, supporters, decides }) - 1 === yesAt;
  let current = server.view;
  const asking: Rules = {
    ...rules,
    decidesAtOnce(recvset, vote, self) {
      current = self;
      const ask: Asked['ask'] = (tally) => rules.decidesAtOnce(tally, vote, self, quorum);
      return !assumes.neverDecidesAtOnce && pose({ self, vote, recvset, onlyAgreementCounts: false, ask });
    },
    termPredicate: (recvset) => pose(hasQuorum(current, recvset, context, assumes), false),
    joinsInRound: (recvset, outOfElection, vote, self) =>
      pose({
        self,
        vote,
        recvset,
        outOfElection: assumes.joinsOnRecvsetAlone ? undefined : outOfElection,
        onlyAgreementCounts,
        ask: (tally, settled) => rules.joinsInRound(tally, settled, vote, self, quorum),
      }),
    ooePredicate: (_tally, outOfElection, vote, self) =>
      pose({
        self,
        vote,
        outOfElection,
        onlyAgreementCounts,
        ask: (_, settled) => rules.ooePredicate(settled, settled, vote, self, quorum),
      }),
  };
  return { step: real.stepOf(deliveryMove(server, message, { ...context, rules: asking })), questions };
}

function hasQuorum(
  self: View,
  recvset: Asked['recvset'],
  { rules, quorum }: Context,
  assumes: Assumptions,
): Asked {
  const vote = proposalVote(self);
  const ask: Asked['ask'] = (tally) => rules.termPredicate(tally, vote, quorum);
  return { self, vote, recvset, supporters: [], onlyAgreementCounts: assumes.onlyAgreementCounts, ask };
}

/** Stands for the deliveries that would fill the tally. It never appears in a trace. */
function beginWait(real: SpecModel, { view, ballots }: Server): ModelStep {
  return real.stepOf({
    action: { action: 'deliver', server: view.id },
    take: () => ({
      server: { view, ballots: { ...ballots, wait: 'finalizing' } },
      sent: [],
      event: { kind: 'counted', round: 'equal', adopted: false, basis: 'same', quorum: [] },
    }),
  });
}

/** No rule reads the supporters, and properties only ask whether they are a quorum: all or none will do. */
function withSupport({ view, ballots }: Server, answer: number, { quorum }: Context): Server {
  return { view, ballots: { ...ballots, supporters: answer === YES ? quorum.voters : [] } };
}

function yeses(answers: number): number[] {
  return [YES, UNSUPPORTED].filter((answer) => answers & answer);
}

function memoised(make: (key: number) => ModelStep): (key: number) => ModelStep {
  const steps: ModelStep[] = [];
  return (key) => {
    steps[key] ??= make(key);
    return steps[key];
  };
}
