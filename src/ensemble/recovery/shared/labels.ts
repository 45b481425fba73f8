// What the ids and zxids of a shared search stand for. docs/internals/reductions.md has the argument.
import type { Start } from '../../../../spec/cluster/start.js';
import { buildRuleSet, type RuleSet, type Rules } from '../../../../spec/releases/rule-set.js';
import { type Quorum, quorumOf } from '../../../../spec/server/quorum.js';
import type { Notification, Vote } from '../../../../spec/server/vote.js';
import type { Zxid } from '../../../../spec/server/zxid.js';
import { type LabelledStart, labelled } from '../../reductions/labelled-start.js';
import { ALL_STARTS, NO_STARTS, StartSets } from './start-sets.js';

/** The shared search has met something that its argument does not cover. The message says what. */
export class CannotShare extends Error {}

/** A result, and the start states for which it is the true one. */
export interface Case<Result> {
  readonly result: Result;
  readonly starts: number;
}

/** The start states that say yes to a question, and those that say no. */
type Answers = readonly [yes: number, no: number];

/** Answers each question about ids and zxids with the real values of the start states that share a search. */
export class Labels {
  readonly start: Start;
  readonly sets: StartSets;
  /** The same rules, asking here whenever they compare two votes. */
  readonly ruleSet: RuleSet;
  private readonly starts: readonly LabelledStart[];
  private readonly quorum: Quorum;
  private readonly answers = new Map<string, Answers>();
  /** The start states that agree with every answer given so far in this case. */
  private current = ALL_STARTS;
  /** The cases that are still to be run. Null outside `cases`. */
  private pending: number[] | null = null;

  /** All of `starts` must have the same labelled start state. */
  constructor(
    starts: readonly Start[],
    private readonly real: RuleSet,
  ) {
    this.starts = starts.map(labelled);
    this.start = this.starts[0].start;
    this.sets = new StartSets(starts.length);
    this.quorum = quorumOf(starts[0].conditions.ensemble);
    const overrides = (base: Rules): Partial<Rules> => ({
      totalOrderPredicate: (candidate, current) => this.beats(candidate, current),
      // A release's `Vote.equals` asks only whether fields are equal, and renaming servers keeps that.
      sameVote: (a, b) =>
        base.sameVote(a, b) ||
        (a.zxid !== b.zxid && base.sameVote(a, { ...b, zxid: a.zxid }) && this.areTied(a.zxid, b.zxid)),
    });
    this.ruleSet = {
      ...real,
      rules: buildRuleSet(real.name, real.release, [...real.layers, { overrides }]).rules,
    };
  }

  /** Calls `run` once for each way in which the start states answer the questions that it asks. */
  cases<Result>(run: () => Result): Case<Result>[] {
    const found: Case<Result>[] = [];
    const pending = [ALL_STARTS];
    this.pending = pending;
    for (let starts = pending.pop(); starts !== undefined; starts = pending.pop()) {
      this.current = starts;
      const result = run();
      found.push({ result, starts: this.current });
    }
    this.pending = null;
    this.current = ALL_STARTS;
    return found;
  }

  isLabel(zxid: Zxid): boolean {
    return this.starts[0].realZxids.has(zxid);
  }

  /** Whether the two stand for one zxid in the current case. */
  areTied(a: Zxid, b: Zxid): boolean {
    return this.choose(this.tiesOf(a, b));
  }

  /** Whether the two votes differ only in labels, which stand for one zxid in one of `starts`. */
  mayBeCopies(a: Vote, b: Vote, starts: number): boolean {
    const differInZxidAlone =
      a.zxid !== b.zxid && a.leader === b.leader && a.round === b.round && a.peerEpoch === b.peerEpoch;
    return differInZxidAlone && this.sets.intersection(starts, this.tiesOf(a.zxid, b.zxid)[0]) !== NO_STARTS;
  }

  private tiesOf(a: Zxid, b: Zxid): Answers {
    return this.answersTo(
      `${a}=${b}`,
      ({ realZxids }) => (realZxids.get(a) ?? a) === (realZxids.get(b) ?? b),
    );
  }

  private beats(candidate: Vote, current: Vote): boolean {
    const question = `${this.keyOf(candidate)}>${this.keyOf(current)}`;
    const ask = (start: LabelledStart): boolean =>
      this.real.rules.totalOrderPredicate(realVote(candidate, start), realVote(current, start), this.quorum);
    return this.choose(this.answersTo(question, ask));
  }

  /** A release's vote order reads only the candidate. One from a rules file may read every field. */
  private keyOf({ leader, zxid, peerEpoch, round, state, version, from }: Partial<Notification>): string {
    const candidate = `${leader},${zxid},${peerEpoch}`;
    return this.real.opaque.size === 0 ? candidate : `${candidate},${round},${state},${version},${from}`;
  }

  private answersTo(question: string, ask: (start: LabelledStart) => boolean): Answers {
    let answers = this.answers.get(question);
    if (!answers) {
      const yes = this.sets.where((start) => ask(this.starts[start]));
      answers = [yes, this.sets.without(ALL_STARTS, yes)];
      this.answers.set(question, answers);
    }
    return answers;
  }

  /** If the start states of this case disagree, it goes on with those that say yes, and the rest come later. */
  private choose(answers: Answers): boolean {
    const yes = this.sets.intersection(this.current, answers[0]);
    const no = this.sets.intersection(this.current, answers[1]);
    if (yes === NO_STARTS || no === NO_STARTS) return no === NO_STARTS;
    if (!this.pending) throw new CannotShare('start states disagree about a vote outside a calm run');
    this.pending.push(no);
    this.current = yes;
    return true;
  }
}

function realVote(vote: Vote | Notification, { realIds, realZxids }: LabelledStart): Vote {
  return {
    ...vote,
    leader: realIds.get(vote.leader) ?? vote.leader,
    zxid: realZxids.get(vote.zxid) ?? vote.zxid,
    ...('from' in vote && { from: realIds.get(vote.from) }),
  };
}
