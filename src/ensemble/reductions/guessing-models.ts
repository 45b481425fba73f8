// The spec's own steps, with each question to a tally answered from a server's messages instead.
import type { Context, Setup } from '../../../spec/cluster/setup.js';
import { NO_BALLOTS, type Server } from '../../../spec/server/server.js';
import { ValueNumbers } from '../../engine/store/value-numbers.js';
import type { ModelStep, ServerModel, SpecModel } from '../model/spec-model.js';
import type { Assumptions } from './assumptions.js';
import { Questioner } from './questioner.js';
import { NO, TallyQuestion, UNSUPPORTED, YES } from './tally-question.js';

/** Stores no tally and no finalize wait. It can do all that the spec can, and perhaps more. */
export function tallyFreeModel(real: SpecModel, setup: Setup, assumes: Assumptions): ServerModel {
  const questionerOf = questionersOf(real, setup, assumes);
  const forget = (step: ModelStep): ModelStep => ({ ...step, node: withoutBallots(step.node) });
  return {
    ...real,
    receive(server, message) {
      if (server.view.state !== 'LOOKING') return real.receive(server, message);
      const questioner = questionerOf(server);
      const { context } = questioner;
      const { step, questions } = questioner.deliver(server, message);
      if (step.label.step.event.kind === 'discarded')
        return [{ ...step, node: { view: step.node.view, ballots: server.ballots } }];
      const otherwise = forget(step);
      // What follows an interrupted wait can also be done without having waited.
      const decisive = server.ballots.wait === 'finalizing' ? [] : questions.filter(({ decides }) => decides);
      if (decisive.length === 0) return [otherwise];
      const asking = decisive.map((asked, at) => ({
        question: new TallyQuestion(asked, YES, context, assumes),
        stepOn: memoised((answer) =>
          forget(questioner.deliver(withSupport(server, answer, context), message, at).step),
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
      const steps = real.act(server);
      if (server.view.state !== 'LOOKING' || server.ballots.wait === 'finalizing') return steps;
      const { context } = questionerOf(server);
      const question = new TallyQuestion(
        questionerOf(server).hasQuorum(server.view, NO_BALLOTS.recvset),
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
  const questionerOf = questionersOf(real, setup, assumes);
  return {
    ...real,
    receive(server, message) {
      const { context } = questionerOf(server);
      const { step, questions } = questionerOf(server).deliver(server, message);
      if (questions.length === 0) return [step];
      const asking = questions.map((asked) => new TallyQuestion(asked, NO | YES, context, assumes));
      const stepAt = memoised((at) => questionerOf(server).deliver(server, message, at).step);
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

function questionersOf(real: SpecModel, setup: Setup, assumes: Assumptions): (server: Server) => Questioner {
  const numbers = new ValueNumbers();
  const questioners: Questioner[] = [];
  return ({ view }) => {
    // Servers that go by the same members can share one questioner.
    const { config, pending } = view.disk;
    const members = config ? 1 + numbers.numberOf([config.ensemble, pending?.ensemble]) : 0;
    questioners[members] ??= new Questioner(real, setup.contextOf(view), assumes);
    return questioners[members];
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
