import { type Conditions, type Context, makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import type { Decided } from '../../../spec/election/events.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Server, View } from '../../../spec/server/server.js';
import type { Notification, Tally } from '../../../spec/server/vote.js';
import type { Machine } from '../../engine/machine.js';
import { PairMemo, remembered } from '../../engine/store/memo.js';
import { labelOf } from '../../ensemble/model/spec-model.js';
import { type Assumptions, assumptionsOf } from '../../ensemble/reductions/assumptions.js';
import { NO, TallyQuestion, YES } from '../../ensemble/reductions/tally-question.js';
import { sameStep } from './same-step.js';
import { answer, deliverScripted, type Question, type TallyRule } from './scripted-delivery.js';
import type { Sides } from './sides.js';

/** Each question's rule, with those that it calls in any release. */
const CALLS: Record<TallyRule, readonly RuleName[]> = {
  decidesAtOnce: ['decidesAtOnce'],
  termPredicate: ['termPredicate', 'sameVote'],
  ooePredicate: ['ooePredicate', 'checkLeader', 'termPredicate', 'sameVote'],
  joinsInRound: ['joinsInRound', 'ooePredicate', 'checkLeader', 'termPredicate', 'sameVote'],
};

const DECIDED_BY: Partial<Record<Decided['how'], TallyRule>> = {
  'at-once': 'decidesAtOnce',
  'same-round': 'joinsInRound',
  'out-of-election': 'ooePredicate',
};

/** Whether the two sides may answer a question differently, on tallies filled from this inbox. */
type Doubt = (inbox: number) => boolean;

interface Delivery {
  /** With a no to every question. */
  readonly differs: boolean;
  readonly differsOnYes: Partial<Record<TallyRule, boolean>>;
  readonly doubts: readonly Doubt[];
}

/**
 * Compares deliveries to a LOOKING server whose tallies are not stored. Two real steps agree if the same
 * questions are put to the tallies, they get the same answers, and the same follows from those answers.
 */
export class GuessedDeliveries {
  private readonly deliveries = new PairMemo((node, message) => this.study(node, message));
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
    this.setups = [guide, other].map(({ rules }) => makeSetup(conditions, rules));
    this.assumes = [guide, other].map((ruleSet) => assumptionsOf(ruleSet, this.setups[0].quorum));
    this.unsure = new Set([...changed, ...guide.opaque, ...other.opaque]);
  }

  /** False is a proof, for every tally that the server can hold with this inbox. True is only a lead. */
  mayDiffer(node: number, message: number, inbox: number): boolean {
    const { differs, differsOnYes, doubts } = this.deliveries.get(node, message);
    if (differs) return true;
    for (const edge of this.guessing.edgesOf(node, message, inbox)) {
      const { event } = labelOf(edge).step;
      const yes = event.kind === 'decided' && DECIDED_BY[event.how];
      if (!yes) continue;
      differsOnYes[yes] ??= this.script(node, message, yes).differs;
      if (differsOnYes[yes]) return true;
    }
    return doubts.some((doubt) => doubt(inbox));
  }

  private study(node: number, message: number): Delivery {
    const { differs, questions, self } = this.script(node, message);
    // What follows an interrupted wait is compared where the same server does not wait.
    const waits = (this.guessing.tables.nodes.values[node] as Server).ballots.wait === 'finalizing';
    const open = waits
      ? []
      : questions.filter(({ rule }) => CALLS[rule].some((name) => this.unsure.has(name)));
    return { differs, differsOnYes: {}, doubts: open.map((question) => this.doubtOf(question, self)) };
  }

  private script(
    node: number,
    message: number,
    yes?: TallyRule,
  ): { differs: boolean; questions: readonly Question[]; self: View } {
    const { nodes, messages } = this.guessing.tables;
    const server = nodes.values[node] as Server;
    const [ours, theirs] = this.contextsOf(server.view).map((context) =>
      deliverScripted(server, messages.values[message] as Notification, context, yes),
    );
    const differs = !sameStep(ours.step, theirs.step) || !sameValue(ours.questions, theirs.questions);
    return { differs, questions: ours.questions, self: ours.step.server.view };
  }

  private doubtOf(question: Question, self: View): Doubt {
    const { network, messages } = this.guessing.tables;
    const [ours, theirs] = this.contextsOf(self);
    // `poll` may break off a long walk over tallies. The next one passes over those that have agreed.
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
