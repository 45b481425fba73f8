import { type Conditions, type Context, makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import type { Decided } from '../../../spec/election/events.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { proposalVote, type Server, type View } from '../../../spec/server/server.js';
import { NOBODY, type Notification, type Tally } from '../../../spec/server/vote.js';
import type { Machine } from '../../engine/machine.js';
import { PairMemo, remembered } from '../../engine/store/memo.js';
import { labelOf } from '../../ensemble/model/spec-model.js';
import { type Assumptions, assumptionsOf } from '../../ensemble/reductions/assumptions.js';
import {
  answer,
  type Question,
  ScriptedDelivery,
  type TallyRule,
} from '../../ensemble/reductions/scripted-delivery.js';
import { NO, TallyQuestion, YES } from '../../ensemble/reductions/tally-question.js';
import { sameStep } from './same-step.js';
import type { Sides } from './sides.js';

/** Each question's rule, with the rules that it calls in any release. A test keeps this table true. */
export const CALLS: Record<TallyRule, readonly RuleName[]> = {
  decidesAtOnce: ['decidesAtOnce'],
  termPredicate: ['termPredicate', 'sameVote'],
  ooePredicate: ['ooePredicate', 'checkLeader', 'termPredicate', 'sameVote'],
  joinsInRound: ['joinsInRound', 'ooePredicate', 'checkLeader', 'termPredicate', 'sameVote'],
};

/** The rule whose yes leads to each kind of decision. */
export const DECIDED_BY: Partial<Record<Decided['how'], TallyRule>> = {
  'at-once': 'decidesAtOnce',
  'same-round': 'joinsInRound',
  'out-of-election': 'ooePredicate',
};

/** Whether the two sides may answer a question differently, on tallies filled from this inbox. */
type AnswerTest = (inbox: number) => boolean;

interface Delivery {
  /** Whether the steps or the questions differ if every question gets a no. */
  readonly differs: boolean;
  readonly differsOnYes: Partial<Record<TallyRule, boolean>>;
  readonly answerTests: readonly AnswerTest[];
}

/**
 * Compares deliveries to a LOOKING server whose tallies are not stored. Two real steps agree if the same
 * questions are put to the tallies, they get the same answers, and the same follows from those answers.
 */
export class GuessedDeliveries {
  private readonly deliveries = new PairMemo((node, message) => this.compare(node, message));
  private readonly setups: readonly Setup[];
  private readonly assumes: readonly Assumptions[];
  private readonly unsure: ReadonlySet<RuleName>;

  /** `guessing` runs the guide's tally-free model. */
  constructor(
    private readonly guessing: Machine,
    conditions: Conditions,
    { guide, other, changed }: Sides,
    private readonly poll: () => void,
  ) {
    this.setups = [guide, other].map((ruleSet) => makeSetup(conditions, ruleSet));
    this.assumes = [guide, other].map((ruleSet) => assumptionsOf(ruleSet, this.setups[0].quorum));
    this.unsure = new Set([...changed, ...guide.opaque, ...other.opaque]);
  }

  /** False is a proof for every tally that the server can hold with this inbox. True may be spurious. */
  mayDiffer(node: number, message: number, inbox: number): boolean {
    const { differs, differsOnYes, answerTests } = this.deliveries.get(node, message);
    if (differs) return true;
    for (const edge of this.guessing.edgesOf(node, message, inbox)) {
      const { event } = labelOf(edge).step;
      const yes = event.kind === 'decided' && DECIDED_BY[event.how];
      if (!yes) continue;
      differsOnYes[yes] ??= this.script(node, message, yes).differs;
      if (differsOnYes[yes]) return true;
    }
    return answerTests.some((mayDiffer) => mayDiffer(inbox));
  }

  private compare(node: number, message: number): Delivery {
    const { differs, questions, self } = this.script(node, message);
    // What follows an interrupted wait is compared where the same server does not wait.
    const waits = (this.guessing.tables.nodes.values[node] as Server).ballots.wait === 'finalizing';
    const open = waits
      ? []
      : questions.filter(({ rule }) => CALLS[rule].some((name) => this.unsure.has(name)));
    const answerTests = open.map((question) => this.answerTestOf(question, self));
    return { differs, differsOnYes: {}, answerTests };
  }

  private script(
    node: number,
    message: number,
    yes?: TallyRule,
  ): { differs: boolean; questions: readonly Question[]; self: View } {
    const { nodes, messages } = this.guessing.tables;
    const { view, ballots } = nodes.values[node] as Server;
    // One entry of no sender stands for all the earlier ones, so the step shows whether they are kept.
    const earlier: Tally = new Map([[NOBODY, proposalVote(view)]]);
    const server = { view, ballots: { ...ballots, recvset: earlier, outOfElection: earlier } };
    const [ours, theirs] = this.contextsOf(view).map((context) =>
      new ScriptedDelivery(context).deliver(server, messages.values[message] as Notification, yes),
    );
    const differs = !sameStep(ours.step, theirs.step) || !sameValue(ours.questions, theirs.questions);
    return { differs, questions: ours.questions, self: ours.step.server.view };
  }

  private answerTestOf(question: Question, self: View): AnswerTest {
    const { network, messages } = this.guessing.tables;
    const [ours, theirs] = this.contextsOf(self);
    // `poll` may break off a long walk over tallies, so `agreed` counts those that the next walk can skip.
    const agreed = new Map<number, number>();
    let [walked, toPass] = [0, 0];
    let evidence = 0;
    const agrees = (recvset: Tally, outOfElection: Tally): boolean => {
      if (walked++ < toPass) return true;
      this.poll();
      if (
        answer(question, self, recvset, outOfElection, ours) !==
        answer(question, self, recvset, outOfElection, theirs)
      )
        return false;
      if (walked === (agreed.get(evidence) ?? 0) + 1) agreed.set(evidence, walked);
      return true;
    };
    const readsOnlyRecvset = question.recvset && this.assumes.every((side) => side.joinsOnRecvsetAlone);
    const asked = {
      ...question,
      ...(readsOnlyRecvset && { outOfElection: undefined }),
      ...{ self, supporters: [], onlyAgreementCounts: false, ask: agrees },
    };
    const tallies = new TallyQuestion(asked, NO | YES, ours, this.assumes[0]);
    const messageOf = (message: number): Notification => messages.values[message] as Notification;
    const evidenceIn = network.selector((message) => tallies.dependsOn(messageOf(message)));
    const answers = new Map<number, boolean>();
    return (inbox) => {
      evidence = evidenceIn(inbox);
      return remembered(answers, evidence, () => {
        [walked, toPass] = [0, agreed.get(evidence) ?? 0];
        return (tallies.answers(network.contents(evidence).map(messageOf)) & NO) !== 0;
      });
    };
  }

  private contextsOf(view: View): Context[] {
    return this.setups.map((setup) => setup.contextOf(view));
  }
}
