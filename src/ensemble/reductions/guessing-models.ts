// The spec's own steps, with each question to a tally answered from a server's messages instead.

import type { Context, Setup } from '../../../spec/cluster/setup.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { NO_BALLOTS, proposalVote, type Server, type View } from '../../../spec/server/server.js';
import { remembered } from '../../engine/store/memo.js';
import { ValueNumbers } from '../../engine/store/value-numbers.js';
import type { ModelStep, ServerModel, SpecModel } from '../model/spec-model.js';
import type { Assumptions } from './assumptions.js';
import { answer, type Question, ScriptedDelivery } from './scripted-delivery.js';
import { type Asked, NO, TallyQuestion, UNSUPPORTED, YES } from './tally-question.js';

/**
 * Stores no tally and no finalize wait. A delivery has the step in which every question gets a no, and a step
 * for each yes that some tally filled from the inbox would give. So it can do all that the spec can, and more.
 */
export function tallyFreeModel(real: SpecModel, setup: Setup, assumes: Assumptions): ServerModel {
  const deliveryTo = deliveriesOf(setup);
  const forget = (step: ModelStep): ModelStep => ({ ...step, node: withoutBallots(step.node) });
  return {
    ...real,
    receive(server, message) {
      if (server.view.state !== 'LOOKING') return real.receive(server, message);
      const delivery = deliveryTo(server);
      const { context } = delivery;
      const { move, step: taken, questions } = delivery.deliver(server, message);
      const step = real.stepOf(move);
      if (taken.event.kind === 'discarded')
        return [{ ...step, node: { view: step.node.view, ballots: server.ballots } }];
      const otherwise = forget(step);
      // A yes from `termPredicate` only begins the wait, which `act` offers.
      const decisive = questions.filter((one) => one.rule !== 'termPredicate' && maySayYes(one, assumes));
      // What follows an interrupted wait can also be done without having waited.
      if (decisive.length === 0 || server.ballots.wait === 'finalizing') return [otherwise];
      const supporters = message.leader === server.view.id ? [message.from] : [];
      const asking = decisive.map((one) => ({
        question: guess(one, taken.server.view, YES, context, assumes, supporters),
        stepOn: memoised((yes) =>
          forget(real.stepOf(delivery.deliver(withSupport(server, yes, context), message, one.rule).move)),
        ),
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
      const { view, ballots } = server;
      const steps = real.act(server);
      if (view.state !== 'LOOKING' || ballots.wait === 'finalizing') return steps;
      const { context } = deliveryTo(server);
      const hasQuorum: Question = {
        rule: 'termPredicate',
        vote: proposalVote(view),
        recvset: NO_BALLOTS.recvset,
      };
      const question = guess(hasQuorum, view, YES, context, assumes);
      const stepOn = memoised((yes) => beginWait(real, withSupport(server, yes, context)));
      return {
        dependsOn: (other) => question.dependsOn(other),
        steps: (evidence) => [...steps, ...yeses(question.answers(evidence)).map(stepOn)],
      };
    },
  };
}

/** Stores the entries that it counts from now on, and guesses only the older ones that they have not replaced. */
export function staleTallyModel(real: SpecModel, setup: Setup, assumes: Assumptions): ServerModel {
  const deliveryTo = deliveriesOf(setup);
  return {
    ...real,
    receive(server, message) {
      const delivery = deliveryTo(server);
      const { context } = delivery;
      const { move, step: taken, questions: all } = delivery.deliver(server, message);
      const step = real.stepOf(move);
      const questions = all.filter((one) => maySayYes(one, assumes));
      if (questions.length === 0) return [step];
      const asking = questions.map((one) => guess(one, taken.server.view, NO | YES, context, assumes));
      const stepAt = memoised((at) =>
        real.stepOf(delivery.deliver(server, message, questions[at].rule).move),
      );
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

function maySayYes({ rule }: Question, { neverDecidesAtOnce }: Assumptions): boolean {
  return rule !== 'decidesAtOnce' || !neverDecidesAtOnce;
}

function guess(
  question: Question,
  self: View,
  wanted: number,
  context: Context,
  assumes: Assumptions,
  supporters: readonly ServerId[] = [],
): TallyQuestion {
  const { rule, vote, recvset, outOfElection } = question;
  const asked: Asked = {
    self,
    vote,
    recvset,
    outOfElection: rule === 'joinsInRound' && assumes.joinsOnRecvsetAlone ? undefined : outOfElection,
    supporters,
    // An old release's `decidesAtOnce` counts every sender, whether or not it agrees.
    onlyAgreementCounts: assumes.onlyAgreementCounts && rule !== 'decidesAtOnce',
    ask: (tally, settled) => answer(question, self, tally, settled, context),
  };
  return new TallyQuestion(asked, wanted, context, assumes);
}

function deliveriesOf(setup: Setup): (server: Server) => ScriptedDelivery {
  const numbers = new ValueNumbers();
  const byRules = new Map<Rules, ScriptedDelivery[]>();
  return ({ view }) => {
    // Servers that go by the same rules and members can share one context.
    const context = setup.contextOf(view);
    const deliveries = remembered(byRules, context.rules, () => []);
    const { config, pending } = view.disk;
    const members = config ? 1 + numbers.numberOf([config.ensemble, pending?.ensemble]) : 0;
    deliveries[members] ??= new ScriptedDelivery(context);
    return deliveries[members];
  };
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
function withSupport({ view, ballots }: Server, yes: number, { quorum }: Context): Server {
  return { view, ballots: { ...ballots, supporters: yes === YES ? quorum.voters : [] } };
}

function yeses(answers: number): number[] {
  return [YES, UNSUPPORTED].filter((yes) => answers & yes);
}

function memoised(make: (key: number) => ModelStep): (key: number) => ModelStep {
  const steps: ModelStep[] = [];
  return (key) => {
    steps[key] ??= make(key);
    return steps[key];
  };
}
